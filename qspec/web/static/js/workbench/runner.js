import { perform } from "../api.js";
import { button, el, field, offer, option } from "../dom.js";
import { backendChooser } from "../specs.js";
import { remembered } from "../storage.js";

/** The settings of a run, and its Run and Stop buttons. */
export class Runner {
  #backend;
  #case = el("select");
  #shots = el("input", { name: "shots", type: "number", min: 1, placeholder: "auto" });
  #seed = el("input", { name: "seed", type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, placeholder: "any" });
  // A number input would drop the comma of 0,01 and the sign of 1%, and leave 1.
  #noise = el("input", { name: "noise", inputmode: "decimal", placeholder: "none", title: "Such as 0.01 or 1%" });
  #run = el("button.primary", { title: "Ctrl+Enter" }, "Run");
  #stop = button(".danger", "Stop", () => this.stop(), { hidden: true });
  #progress = el("progress", { "aria-label": "Progress of the run", hidden: true });
  #underWay = new Set();

  constructor(backends, { onRun, onCase }) {
    this.#backend = backendChooser(backends);
    this.#case.addEventListener("change", onCase);
    const onsubmit = (event) => {
      event.preventDefault();
      onRun();
    };
    this.element = el(
      "form.toolbar.runner",
      { onsubmit },
      field("Backend", this.#backend),
      field("Case", this.#case),
      field("Shots", this.#shots),
      field("Gate noise", this.#noise),
      field("Seed", this.#seed),
      this.#run,
      this.#stop,
      this.#progress,
    );
    remembered("runner", this.element);
    this.cases = [];
  }

  set cases(names) {
    offer(this.#case, [option("", "defaults"), names.map((name) => option(name))]);
    this.#case.parentElement.hidden = names.length === 0;
  }

  get case() {
    return this.#case.value || null;
  }

  /** As `attend`, under these settings. */
  perform(task, request) {
    const number = ({ value }) => (value ? Number(value) : null);
    const settings = {
      backend: this.#backend.value,
      shots: number(this.#shots),
      seed: number(this.#seed),
      noise: this.#noise.value,
    };
    return this.attend(task, { ...settings, ...request });
  }

  /** Shows a task's progress, and gives its result, which is empty if it was stopped. */
  async attend(task, request) {
    const stopper = new AbortController();
    const { signal } = stopper;
    this.#underWay.add(stopper);
    this.#showState();
    try {
      const onProgress = (done) => (this.#progress.value = done);
      return await perform(task, request, { signal, onProgress });
    } catch (error) {
      if (!signal.aborted) throw error;
      return {};
    } finally {
      this.#underWay.delete(stopper);
      this.#showState();
    }
  }

  stop() {
    for (const stopper of this.#underWay) stopper.abort();
  }

  #showState() {
    const isRunning = this.#underWay.size > 0;
    const hadFocus = [this.#run, this.#stop].includes(document.activeElement);
    this.#run.hidden = isRunning;
    this.#stop.hidden = this.#progress.hidden = !isRunning;
    this.#progress.removeAttribute("value");
    if (hadFocus) (isRunning ? this.#stop : this.#run).focus();
  }
}
