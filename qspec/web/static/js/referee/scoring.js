// Scores a classical strategy exactly. `strategy[player][question]` is the place of an answer.

import { decimal } from "../format.js";

const LARGEST_DENOMINATOR = 10n ** 6n; // a larger one stands for an irrational number

/** What a pair of questions pays, as a multiple of 1 / `rules.denominator`; null while an answer is missing. */
export function outcome(rules, strategy, { asked, wins, scores }) {
  const [first, second] = asked.map((question, player) => strategy[player][question]);
  if (first === null || second === null) return null;
  return BigInt((scores ?? wins)[first * rules.players[1].questions[asked[1]].answers.length + second]);
}

/** The mean payoff, in which a pair that lacks an answer pays nothing. */
export function score(rules, strategy) {
  const outcomes = rules.pairs.map((pair) => outcome(rules, strategy, pair));
  const paid = rules.pairs.reduce((sum, { weight }, place) => sum + BigInt(weight) * (outcomes[place] ?? 0n), 0n);
  return {
    ...ratio(paid, totalWeight(rules) * BigInt(rules.denominator)),
    isComplete: !outcomes.includes(null),
    lost: outcomes.filter((payoff) => payoff === 0n).length,
  };
}

export function totalWeight({ pairs }) {
  return pairs.reduce((sum, { weight }) => sum + BigInt(weight), 0n);
}

/** A ratio of big integers: its `value`, and its `text`, which is a fraction if a simple one is exact. */
export function ratio(top, bottom, digits) {
  const divisor = gcd(top < 0n ? -top : top, bottom);
  const [numerator, denominator] = [top / divisor, bottom / divisor];
  const value = Number((numerator << 512n) / denominator) / 2 ** 512;
  const fraction = denominator === 1n ? `${numerator}` : `${numerator}/${denominator}`;
  return { value, text: denominator < LARGEST_DENOMINATOR ? fraction : decimal(value, digits) };
}

function gcd(a, b) {
  return b ? gcd(b, a % b) : a;
}
