import { el, fill, notice, waiting } from "../dom.js";
import { refused } from "../problems.js";

/** The latest run's report, or its errors. `where` presents an error's place. */
export class Results {
  #where;
  #content = el("div");
  #outdated = notice("The spec has changed since this run.");
  #announcement = el("p.unseen", { role: "status" });
  #awaited = null;
  #version = null; // of the spec whose report is shown
  element = el(".panel", this.#outdated, this.#content, this.#announcement);

  constructor(where) {
    this.#where = where;
    this.clear();
  }

  clear(content = el("p.empty", "Run the spec to see its results.")) {
    this.#awaited = this.#version = null;
    this.#outdated.hidden = true;
    fill(this.#content, content);
    fill(this.#announcement);
  }

  /** `run` gives a report, or nothing if it is stopped. */
  async show(run) {
    this.clear(waiting("Running"));
    this.#awaited = run;
    const { html, verdict, version, error } = await run.catch((error) => ({ error }));
    if (run !== this.#awaited) return;
    if (error) return this.clear(refused(error, this.#where));
    if (!html) return this.clear(el("p.empty", { role: "status" }, "The run was stopped."));
    this.#version = version;
    this.#content.innerHTML = html; // the server's own templates, which escape the spec's text
    fill(this.#announcement, `The verdict is ${verdict}.`);
  }

  /** Errors are about a text that is gone, once it is edited. */
  dropErrors() {
    if (this.#content.querySelector("[role=alert]")) this.clear();
  }

  compareWith(version) {
    this.#outdated.hidden = [null, version].includes(this.#version);
  }
}
