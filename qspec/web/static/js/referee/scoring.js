// Scores a classical strategy exactly. `strategy[player][question]` is the place of an answer.

/** Whether the strategy wins a pair of questions, or null while an answer is missing. */
export function outcome(rules, strategy, { asked, wins }) {
  const [first, second] = asked.map((question, player) => strategy[player][question]);
  if (first === null || second === null) return null;
  return wins[first * rules.players[1].questions[asked[1]].answers.length + second] === "1";
}

export function score(rules, strategy) {
  const outcomes = rules.pairs.map((pair) => outcome(rules, strategy, pair));
  const weight = (pairs) => pairs.reduce((sum, pair) => sum + BigInt(pair.weight), 0n);
  const won = weight(rules.pairs.filter((_, place) => outcomes[place]));
  const all = weight(rules.pairs);
  const divisor = gcd(won, all);
  return {
    isComplete: !outcomes.includes(null),
    lost: outcomes.filter((isWon) => isWon === false).length,
    share: Number((won << 53n) / all) / 2 ** 53,
    fraction: all === divisor ? `${won / divisor}` : `${won / divisor}/${all / divisor}`,
  };
}

function gcd(a, b) {
  return b ? gcd(b, a % b) : a;
}
