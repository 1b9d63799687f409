import { el } from "../dom.js";
import { halves, signed } from "./words.js";

/** The expected mines, the entangled cells, and the gates or else the pins, with how the last move changed them. */
export function gauges(position, before, mostEntangled) {
  const { counter, entangled_cells, budget, gates_left, gates_played } = position;
  const hasGates = position.gates.length > 0;
  const change = (name) => {
    const difference = before ? position[name] - before[name] : 0;
    return difference !== 0 && el(difference < 0 ? "span.change.pass" : "span.change.fail", signed(difference));
  };
  const gauge = (tone, label, figure, bar) =>
    el(`.${tone}`, el("dt", label), el("dd", figure, bar && el("progress", { ...bar, "aria-label": label })));
  return [
    gauge("classical", "Expected mines", counter === null ? el("small", "hidden in this level") : [halves(counter), change("counter")]),
    (hasGates || mostEntangled > 0) &&
      gauge("quantum", "Entangled cells", [entangled_cells, change("entangled_cells")], { value: entangled_cells, max: mostEntangled || 1 }),
    !hasGates && gauge("outcome", "Pins", position.pins),
    hasGates &&
      (budget === null
        ? gauge("outcome", "Gates played", gates_played)
        : gauge("outcome", "Gates left", [gates_left, " ", el("small", `of ${budget}`)], { value: gates_left, max: budget || 1 })),
  ];
}
