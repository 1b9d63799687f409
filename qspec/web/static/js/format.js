export function percent(share) {
  const rounded = Number((100 * share).toFixed(1));
  const isCertain = share === 0 || share === 1;
  return `${isCertain ? rounded : Math.min(99.9, Math.max(0.1, rounded))}%`;
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** With at most so many significant digits. */
export function decimal(value, digits = 6) {
  return `${Number(value.toPrecision(digits))}`;
}
