import { perform } from "../api.js";
import { button, el, field, offer, option } from "../dom.js";
import { backendChooser } from "../specs.js";

/** The settings of a run, and its Run and Stop buttons. One run goes at a time. */
export class Runner {
  #backend;
  #case = el("select");
  #shots = el("input", { type: "number", min: 1, placeholder: "default" });
  #seed = el("input", { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, placeholder: "random" });
  #noise = el("input", { type: "number", min: 0, max: 1, step: "any", placeholder: "none" });
  #run = el("button.primary", { title: "Ctrl+Enter" }, "Run");
  #stop = button(".danger", "Stop", () => this.stop(), { hidden: true });
  #progress = el("progress", { "aria-label": "Progress of the run", hidden: true });
  #current = null;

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
    this.cases = [];
  }

  set cases(names) {
    offer(this.#case, [option("", "defaults"), names.map((name) => option(name))]);
    this.#case.parentElement.hidden = names.length === 0;
  }

  get case() {
    return this.#case.value || null;
  }

  /** The task's result under these settings, which is empty if it was stopped. */
  async perform(task, request) {
    this.stop();
    const stopper = new AbortController();
    const { signal } = stopper;
    this.#current = { task, stopper };
    const number = ({ value }) => (value ? Number(value) : null);
    const settings = {
      backend: this.#backend.value,
      shots: number(this.#shots),
      seed: number(this.#seed),
      noise: number(this.#noise),
    };
    this.#showRunning(true);
    try {
      const onProgress = (done) => (this.#progress.value = done);
      return await perform(task, { ...settings, ...request }, { signal, onProgress });
    } catch (error) {
      if (!signal.aborted) throw error;
      return {};
    } finally {
      if (this.#current?.stopper === stopper) {
        this.#current = null;
        this.#showRunning(false);
      }
    }
  }

  isOn(task) {
    return this.#current?.task === task;
  }

  stop() {
    this.#current?.stopper.abort();
  }

  #showRunning(isRunning) {
    const hadFocus = [this.#run, this.#stop].includes(document.activeElement);
    this.#run.hidden = isRunning;
    this.#stop.hidden = this.#progress.hidden = !isRunning;
    this.#progress.removeAttribute("value");
    if (hadFocus) (isRunning ? this.#stop : this.#run).focus();
  }
}
