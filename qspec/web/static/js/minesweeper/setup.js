import { el, field, option } from "../dom.js";
import { capitalised } from "../format.js";
import { remembered } from "../storage.js";
import { startGame } from "./progress.js";
import { GOALS, MOVE_SETS } from "./words.js";

// A custom game is this level with all of its params set, and without any edits.
const BASE_LEVEL = "bundled:minesweeper/level2.yaml";

export function setupForm(limits, starting) {
  const number = (name, attributes) => el("input", { type: "number", name, min: 0, required: true, ...attributes });
  const choice = (name, labels) => el("select", { name }, labels.map(([value, label]) => option(value, label)));

  function onsubmit(event) {
    event.preventDefault();
    const given = [...new FormData(event.target)].map(([name, value]) => [name, value || "none"]);
    starting(startGame(BASE_LEVEL, Object.fromEntries(given), {}), event.target);
  }

  /** Without gates no mine can be cleared, only found. */
  function suitGoal() {
    const { goal, moves } = form.elements;
    const clear = goal.querySelector("[value=clear]");
    clear.disabled = moves.value === "classic";
    if (clear.disabled && clear.selected) goal.value = "identify";
  }

  const form = el(
    "form.card.toolbar.setup",
    { onsubmit, onchange: suitGoal },
    field("Rows", number("rows", { value: 8, min: 1, max: limits.side })),
    field("Columns", number("cols", { value: 8, min: 1, max: limits.side })),
    field("Mines", number("mines", { value: 8 })),
    field("Entanglement", number("entanglement", { value: 2, max: limits.entanglement })),
    field("Goal", choice("goal", Object.keys(GOALS).map((goal) => [goal, capitalised(goal)]))),
    field("Moves", choice("moves", Object.entries(MOVE_SETS).reverse())),
    field("Gate budget", number("budget", { required: false, placeholder: "none" })),
    field("Seed", number("seed", { required: false, placeholder: "random" })),
    el("button.primary", "Start"),
  );
  remembered("set-up", form);
  suitGoal();
  return form;
}
