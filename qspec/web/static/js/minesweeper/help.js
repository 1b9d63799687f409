import { button, el } from "../dom.js";
import { kets, TOOLS } from "./words.js";

/** What a move does: in words, and to each state. */
export function helpFor({ name, summary, effects }) {
  const { symbol } = TOOLS[name];
  return el(
    ".gate-help",
    el("h3", symbol, symbol.toLowerCase() !== name && el("code.aside", ` ${name}`)),
    el("p", kets(summary)),
    effects.length > 0 &&
      el(
        "ul",
        effects.map(([from, to]) =>
          el(from === to ? "li.unmoved" : "li", kets(from), el("span", { role: "img", "aria-label": "becomes" }, " → "), kets(to)),
        ),
      ),
  );
}

export function helpDialog(entries) {
  const dialog = el(
    "dialog",
    { "aria-label": "How to play" },
    el("header", el("h2", "How to play"), button("", "Close", () => dialog.close())),
    el(
      "p.lead",
      "Choose a move, then a cell; for a two-cell gate, the control and then the target. ",
      "|0⟩ is safe and |1⟩ is a mine. Any other cell, entangled or not, is a mine half of the time. ",
      "Arrow keys move over the board, Enter chooses a cell, Escape lets go of one, and a right click pins. ",
      "Undo takes back gates since the last measurement, but does not refund the budget.",
    ),
    el(".all-help", Object.values(entries).map(helpFor)),
  );
  return dialog;
}
