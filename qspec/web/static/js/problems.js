import { Refusal } from "./api.js";
import { el, prose } from "./dom.js";

/** `where` presents a problem's place. */
export function problemList(problems, where = spelt) {
  return el(
    "ul.problems",
    problems.map(({ message, help, place }) =>
      el("li", place && where(place), el("div", prose(message), help && el("p.aside", prose(help)))),
    ),
  );
}

export function spelt({ source, line, column }) {
  return el("code", `${source}:${line}:${column}`);
}

/** What to show in place of the thing that was refused. Any other error is a fault, and goes on. */
export function refused(error) {
  if (!(error instanceof Refusal)) throw error;
  return el("div", { role: "alert" }, problemList(error.problems));
}
