/**
 * Keeps up with a changing input, one request at a time: calls made while `work` is under way
 * lead to one more turn, and `work` can ask `isStale()` before it shows what it found.
 */
export function latest(work) {
  let isBusy = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work(() => isWanted);
      }
    } finally {
      isBusy = false;
    }
  };
}
