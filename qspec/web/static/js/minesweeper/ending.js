import { button, el } from "../dom.js";
import { plural } from "../format.js";

/** The banner of a finished game. `onMoment` hears whether to show the opening board. */
export function ending(position, { onMoment, onDownload, onAgain, onNext }) {
  const moment = (label, isOpening) =>
    el("label", el("input", { type: "radio", name: "moment", checked: !isOpening, onchange: () => onMoment(isOpening) }), label);
  const [tone, title, reason] = outcome(position);
  return el(
    `.ending.${tone}`,
    { tabindex: -1, role: "group", "aria-label": `${title}. ${reason}` },
    el("h2", title),
    el("p", reason),
    el(".chips", { role: "radiogroup", "aria-label": "Show the board" }, moment("At the start", true), moment("At the end", false)),
    el(
      ".actions",
      onNext && button(".primary", "Next level", onNext),
      button(onNext ? "" : ".primary", "Play again", onAgain),
      button("", "Download as a case", onDownload),
    ),
  );
}

function outcome({ status, stuck, goal, gates_played, recent }) {
  if (stuck) return ["fail", "Out of gates", "The budget is spent, and no undoing or measuring can win from here."];
  if (status === "lost") return ["fail", "You lost", `Measuring ${recent.at(-1).cells[0].join(",")} found a mine.`];
  return ["pass", "You won", goal === "clear" ? `Every cell is safe, after ${plural(gates_played, "gate")}.` : "Every safe cell is revealed."];
}
