import { get, NoAnswer, perform, post, Refusal } from "../api.js";
import { drafts } from "../drafts.js";
import { isBundled } from "../specs.js";

/** The spec in the editor: its file, if it has one, and its draft, if it is edited. */
export class OpenSpec {
  #file = null;

  constructor(name) {
    this.name = name;
  }

  async readFile() {
    const known = this.#file;
    try {
      const { text, version } = await get(`source?${new URLSearchParams({ name: this.name })}`);
      if (this.#file !== known) return; // it was saved meanwhile
      this.#file = { text: text.replace(/\r\n?/g, "\n"), version }; // with a textarea's line breaks
      if (this.text === this.#file.text) drafts.drop(this.name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!(error instanceof NoAnswer)) this.#file = null;
    }
  }

  get text() {
    return drafts.get(this.name)?.text ?? this.savedText;
  }

  set text(text) {
    const { base } = drafts.get(this.name) ?? { base: this.#file?.version ?? null };
    if (text === this.savedText) drafts.drop(this.name);
    else drafts.set(this.name, { text, base });
  }

  get savedText() {
    return this.#file?.text ?? null;
  }

  get isEdited() {
    return drafts.get(this.name) !== null;
  }

  /** Whether the file has changed since the edits began. */
  get isStale() {
    return this.isEdited && this.#file !== null && drafts.get(this.name).base !== this.#file.version;
  }

  get hasOwnFile() {
    return this.#file !== null && !isBundled(this.name);
  }

  /** What a task needs to work on this text, with the drafts of any specs that it extends. */
  get request() {
    return { name: this.name, text: this.text ?? undefined, drafts: drafts.all() };
  }

  async save() {
    const { text, base } = drafts.get(this.name);
    const { version } = await post("save", { name: this.name, text, replaces: base });
    const typedSince = this.text;
    this.#file = { text, version };
    drafts.drop(this.name);
    this.text = typedSince;
  }

  /** The edits move to the new file. */
  async saveAs(name) {
    if (name !== this.name && drafts.get(name)) {
      throw new Refusal([{ message: `\`${name}\` is taken by a spec with unsaved edits`, help: "choose another name" }]);
    }
    await post("save", { name, text: await this.textFor(name) });
    drafts.drop(this.name);
  }

  /** The text, with an `extends` that holds under another name, or without one in any folder. */
  textFor(to) {
    return perform("copy", { ...this.request, to });
  }
}
