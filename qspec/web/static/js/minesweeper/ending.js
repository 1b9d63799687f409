import { button, el } from "../dom.js";
import { plural } from "../format.js";

/** The banner of a finished game. `onMoment` hears `opening` or `exposed`: which board to show. */
export function ending({ status, goal, gates_played, recent }, { onMoment, onDownload, onAgain, onNext }) {
  const moment = (label, value) =>
    el("label", el("input", { type: "radio", name: "moment", checked: value === "opening", onchange: () => onMoment(value) }), label);
  const [tone, title, reason] =
    status === "won"
      ? ["pass", "You won", goal === "clear" ? `Every cell is safe, after ${plural(gates_played, "gate")}.` : "Every safe cell is revealed."]
      : ["fail", "You lost", `Measuring ${recent.at(-1).cells[0].join(",")} found a mine.`];
  return el(
    `.ending.${tone}`,
    { tabindex: -1, role: "group", "aria-label": `${title}. ${reason}` },
    el("h2", title),
    el("p", reason),
    el(".chips", { role: "radiogroup", "aria-label": "Show the board" }, moment("At the start", "opening"), moment("At the end", "exposed")),
    el(
      ".actions",
      onNext && button(".primary", "Next level", onNext),
      button(onNext ? "" : ".primary", "Play again", onAgain),
      button("", "Download as a case", onDownload),
    ),
  );
}
