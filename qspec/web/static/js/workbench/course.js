// The bundled challenges, in order, and which of them this browser has solved.

import { showDialog } from "../dialogs.js";
import { button, el, fill, prose } from "../dom.js";
import { refused } from "../problems.js";
import { once } from "../repeats.js";
import { stored } from "../storage.js";

const COURSE = "bundled:challenges/";

/** By a challenge's `identity`, which follows the text of its rules. */
export const solved = {
  has: (identity) => stored(localStorage, `solved.${identity}`).get(false),
  add: (identity) => stored(localStorage, `solved.${identity}`).set(true),
};

export function challengesIn(specs) {
  return specs.filter(({ challenge }) => challenge && !challenge.is_solution);
}

/** `solve(name)` starts a solution to those rules, and `open(name)` shows one that is begun. */
export function showCourse(specs, { solve, open }) {
  const course = challengesIn(specs).filter(({ name }) => name.startsWith(COURSE));
  const trouble = el("div");
  const choose = once(async (act) => {
    try {
      await act();
      dialog.close();
    } catch (error) {
      fill(trouble, refused(error));
    }
  });
  const entry = ({ name, title, description, challenge: { identity } }) => {
    const begun = specs.find(({ challenge }) => challenge?.is_solution && challenge.identity === identity);
    const [verb, act] = begun ? ["Open", () => open(begun.name)] : ["Start", () => solve(name)];
    return el(
      "li",
      el("h3", title, solved.has(identity) && el("span.verdict.pass", "solved")),
      button("", verb, () => choose(act), { "aria-label": `${verb}: ${title}` }),
      el("p.aside", prose(description)),
    );
  };
  const count = course.filter(({ challenge }) => solved.has(challenge.identity)).length;
  const summary = el("p", `${count} of ${course.length} solved.`);
  const dialog = showDialog("The course of challenges", [summary, trouble, el("ol", course.map(entry))], ".challenges");
}
