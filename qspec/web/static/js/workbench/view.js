import { get, perform, Refusal } from "../api.js";
import { button, download, el, field, fill, waiting } from "../dom.js";
import { plural } from "../format.js";
import { latest } from "../latest.js";
import { startGame } from "../minesweeper/progress.js";
import { problemList, refused, spelt } from "../problems.js";
import { catalogue, drafts, lastChosen, specChooser } from "../specs.js";
import { tabs } from "../tabs.js";
import { circuitPanel } from "./circuit.js";
import { Editor } from "./editor.js";
import { Runner } from "./runner.js";
import { validatorBox } from "./validator.js";

const TYPING_PAUSE_MS = 250;

export async function workbenchView(named, signal) {
  const name = named || lastChosen("workbench");
  const bench = new Workbench(await catalogue(), name, signal);
  await bench.open(name);
  return bench.element;
}

class Workbench {
  #name;
  #saved;
  #pause;
  #editor = new Editor(() => this.#onEdit());
  #state = el(".spec-state", { id: "spec-state", "aria-live": "polite" });
  #revert = button("", "Revert", () => this.#editor.overwrite(this.#saved));
  #results = el(".panel");
  #outdated = el("p.notice", "The spec has been edited since this run.");
  #announcement = el("p.unseen", { role: "status" });
  #circuit = circuitPanel(() => ({ ...this.#draft, case: this.#runner.case }));
  #validator = validatorBox((input) => this.#runner.perform("validate", { ...this.#draft, input }));
  #runner;
  #tabs;

  constructor({ specs, backends }, name, signal) {
    this.#runner = new Runner(backends, { onRun: () => this.#run(), onCase: this.#circuit.refresh });
    this.#tabs = tabs(
      { Circuit: this.#circuit.element, Results: this.#results },
      (label) => (this.#circuit.visible = label === "Circuit"),
    );
    const chooser = specChooser("workbench", specs, name, (chosen) => this.open(chosen));
    const save = () => download(this.#name.split(/[/:]/).pop(), this.#editor.text);
    const onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#runner.element.requestSubmit();
    };
    this.element = el(
      ".workbench",
      { onkeydown },
      el("h1.unseen", "Workbench"),
      el(
        "section.card.source",
        { "aria-label": "Editor" },
        el(".toolbar", field("Spec", chooser), this.#revert, button("", "Download", save)),
        this.#editor.element,
        this.#state,
      ),
      el(
        "section.card.output",
        { "aria-label": "Output" },
        [this.#runner, this.#validator, this.#tabs, this.#circuit].map(({ element }) => element),
        this.#results,
        this.#announcement,
      ),
    );
    signal.addEventListener("abort", () => this.#runner.stop());
  }

  async open(name) {
    this.#name = name;
    this.#runner.stop();
    const { text, error } = await get(`source?${new URLSearchParams({ name })}`).catch((error) => ({ error }));
    if (name !== this.#name) return;
    this.#editor.text = text ?? "";
    this.#saved = this.#editor.text; // with the textarea's line breaks
    this.#editor.text = drafts.get(name) ?? this.#saved;
    this.#revert.disabled = this.#editor.text === this.#saved;
    this.#runner.cases = [];
    this.#validator.show(null);
    this.#circuit.clear();
    fill(this.#results, el("p.empty", "Run the spec to see its results."));
    fill(this.#state, error ? refused(error) : waiting("Checking"));
    if (!error) this.#check();
  }

  get #draft() {
    return { name: this.#name, text: this.#editor.text };
  }

  #onEdit() {
    this.#revert.disabled = this.#editor.text === this.#saved;
    this.#results.querySelector(".report")?.before(this.#outdated);
    clearTimeout(this.#pause);
    this.#pause = setTimeout(this.#check, TYPING_PAUSE_MS);
    if (this.#revert.disabled) drafts.drop(this.#name);
    else drafts.set(this.#name, this.#editor.text);
  }

  #check = latest(async (_, signal) => {
    const draft = this.#draft;
    const outline = await perform("check", draft, { signal }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return { problems: error.problems };
    });
    if (draft.name !== this.#name || draft.text !== this.#editor.text) return;
    if (outline.problems) return this.#showProblems(outline.problems);
    const cases = outline.cases.length ? ` with ${plural(outline.cases.length, "case")}` : "";
    fill(this.#state, el("p.sound", `No errors in this ${outline.kind} spec${cases}. `, this.#invitation(outline.kind)));
    this.#runner.cases = outline.cases;
    this.#validator.show(outline.example);
    this.#circuit.refresh();
  });

  #invitation(kind) {
    const play = () => startGame(this.#name).catch((error) => fill(this.#state, refused(error)));
    return kind === "minesweeper" && button(".link", "Play it", play);
  }

  #showProblems(problems) {
    const isHere = (place) => place?.source === this.#name;
    const where = (place) =>
      isHere(place) ? button(".link", `line ${place.line}`, () => this.#editor.goTo(place)) : spelt(place);
    this.#editor.mark(problems.map(({ place }) => place).filter(isHere));
    fill(this.#state, problemList(problems, where));
    this.#circuit.clear("Mend the spec to see its circuit.");
  }

  async #run() {
    const draft = this.#draft;
    this.#tabs.show("Results");
    fill(this.#results, waiting("Running"));
    fill(this.#announcement);
    try {
      const { html, verdict } = await this.#runner.perform("run", { ...draft, case: this.#runner.case });
      if (draft.name !== this.#name || this.#runner.isOn("run")) return;
      if (!html) return fill(this.#results, el("p.empty", { role: "status" }, "The run was stopped."));
      this.#results.innerHTML = html; // the server's own templates, which escape the spec's text
      if (draft.text !== this.#editor.text) this.#results.prepend(this.#outdated);
      fill(this.#announcement, `The verdict is ${verdict}.`);
    } catch (error) {
      fill(this.#results, refused(error));
    }
  }
}
