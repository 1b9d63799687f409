import { el } from "../dom.js";
import { questionGrid } from "./grid.js";
import { ratio, totalWeight } from "./scoring.js";
import { termsOf } from "./terms.js";

/** A game's title and its rule, with the names that the rule uses and how often each pair is asked. */
export function statement(rules) {
  const { title, description, win, score, definitions, pairs } = rules;
  return [
    el("h1", title),
    description && el("p.lead", description),
    el("p.rule", termsOf(rules).rule, el("code", score ?? win)),
    definitions.length > 0 && el("ul.definitions", { "aria-label": "Where" }, definitions.map((line) => el("li", el("code", line)))),
    pairs.some(({ weight }) => weight !== pairs[0].weight) && weights(rules),
  ];
}

function weights(rules) {
  const label = "How often each pair of questions is asked";
  const grid = questionGrid(rules, label);
  const total = totalWeight(rules);
  for (const pair of rules.pairs) grid.cell(pair).append(el("small", ratio(BigInt(pair.weight), total, 3).text));
  return el("details.weights", { open: !grid.isDense }, el("summary", label), grid.element);
}
