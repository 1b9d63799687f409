import { button, el, fill } from "../dom.js";
import { helpFor } from "./help.js";
import { TOOLS } from "./words.js";

/** A button that shows its key. A capital letter means Shift. */
export function keyed(description, label, key, onclick) {
  const isShifted = key !== key.toLowerCase();
  const cap = el("kbd", { "aria-hidden": true }, `${isShifted ? "⇧" : ""}${key.toUpperCase()}`);
  const shortcut = `${isShifted ? "Shift+" : ""}${key.toUpperCase()}`;
  return button(description, [el("span", label), cap], onclick, { "data-key": key, "aria-keyshortcuts": shortcut });
}

/** Presses the `keyed` button within `root` that a key stands for, whatever Caps Lock says. */
export function pressByKey(root, event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog[open]")) return;
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const wanted = root.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!wanted) return;
  event.preventDefault();
  wanted.click();
}

/** The moves that a level allows, and help for the chosen one. */
export class Palette {
  #buttons;
  #entries;
  help = el("div");

  constructor(gates, entries, first, onChoice) {
    this.#entries = entries;
    const tool = (name) =>
      keyed(".tool", TOOLS[name].symbol, TOOLS[name].key, () => {
        this.choose(name);
        onChoice(name);
      });
    this.#buttons = new Map(["m", "pin", ...gates].map((name) => [name, tool(name)]));
    const row = (label, names) =>
      names.length > 0 && el(".tools", { role: "group", "aria-label": label }, names.map((name) => this.#buttons.get(name)));
    const taking = (cells) => gates.filter((name) => entries[name].cells === cells);
    this.element = el(".palette", el("p.aside.prompt", "Choose a move first, then a cell."), row("Basic moves", ["m", "pin"]), row("One-cell gates", taking(1)), row("Two-cell gates", taking(2)));
    this.choose(this.#buttons.has(first) ? first : "m");
  }

  choose(wanted) {
    this.chosen = this.#entries[wanted];
    for (const [name, element] of this.#buttons) element.ariaPressed = name === wanted;
    fill(this.help, helpFor(this.chosen));
  }
}
