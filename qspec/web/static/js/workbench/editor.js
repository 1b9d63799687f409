// A plain textarea, with its native undo and screen-reader support, laid over a coloured copy.

import { el, fill } from "../dom.js";
import { highlight } from "./highlight.js";

export class Editor {
  #input;
  #copy = el(".copy", { "aria-hidden": true });
  #faults = [];
  #painted = new Map();

  constructor(onEdit) {
    this.#input = el("textarea", {
      "aria-label": "Spec text",
      "aria-describedby": "spec-state",
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      onkeydown: (event) => this.#keepIndent(event),
      oninput: () => {
        this.mark([]);
        onEdit();
      },
    });
    this.element = el(".editor", el(".sheet", this.#copy, this.#input));
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.mark([]);
    this.element.scrollTo(0, 0);
  }

  /** Replaces the text as typing would, so that Ctrl+Z brings it back. */
  overwrite(text) {
    this.#input.focus();
    this.#input.select();
    document.execCommand("insertText", false, text);
  }

  mark(places) {
    this.#faults = places.map((place) => this.#stretch(place));
    this.#input.ariaInvalid = places.length > 0;
    this.#paint();
  }

  goTo(place) {
    const [start, end] = this.#stretch(place);
    this.#input.focus({ preventScroll: true });
    this.#input.setSelectionRange(start, end);
    this.#copy.children[this.text.slice(0, start).split("\n").length - 1].scrollIntoView({ block: "center" });
  }

  /** The server counts code points, and a textarea UTF-16 units. */
  #stretch({ start, end }) {
    const points = [...this.text];
    return [start, end].map((offset) => points.slice(0, offset).join("").length);
  }

  #paint() {
    const earlier = this.#painted;
    this.#painted = new Map();
    let offset = 0;
    const rows = this.text.split("\n").map((line) => {
      const faults = this.#faults
        .map(([start, end]) => [start - offset, Math.max(end, start + 1) - offset])
        .filter(([start]) => start >= 0 && start <= line.length);
      offset += line.length + 1;
      const key = `${faults}\n${line}`;
      const row = earlier.get(key) ?? el(faults.length ? ".line.faulty" : ".line", highlight(line, faults));
      earlier.delete(key);
      this.#painted.set(key, row);
      return row;
    });
    fill(this.#copy, rows);
  }

  #keepIndent(event) {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    const before = this.text.slice(0, this.#input.selectionStart);
    const [indent] = before.slice(before.lastIndexOf("\n") + 1).match(/^ */);
    event.preventDefault();
    document.execCommand("insertText", false, `\n${indent}`);
  }
}
