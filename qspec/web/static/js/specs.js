// The specs on offer, and this tab's edits to them.

import { perform } from "./api.js";
import { el, option } from "./dom.js";

const FIRST_SPEC = "bundled:magic_square.yaml";

let fetched = null;

export async function catalogue() {
  return (fetched ??= await perform("catalogue"));
}

/** The spec that a view opens with, if the address names none. */
export function lastChosen(view) {
  return sessionStorage.getItem(`qspec.1.spec.${view}`) ?? FIRST_SPEC;
}

/** A select of specs. A choice is noted in the address, so that a reload keeps it. */
export function specChooser(view, specs, chosen, onChoice) {
  const group = (label, members) =>
    members.length > 0 && el("optgroup", { label }, members.map(({ name, label }) => option(name, label)));
  const select = el(
    "select",
    !specs.some(({ name }) => name === chosen) && option(chosen),
    group("In the served folder", specs.filter(({ bundled }) => !bundled)),
    group("Bundled", specs.filter(({ bundled }) => bundled)),
  );
  const remember = () => sessionStorage.setItem(`qspec.1.spec.${view}`, select.value);
  select.value = chosen;
  if (specs.some(({ name }) => name === chosen)) remember();
  select.addEventListener("change", () => {
    remember();
    history.replaceState(null, "", `#/${view}/${encodeURIComponent(select.value)}`);
    onChoice(select.value);
  });
  return select;
}

export function backendChooser(backends) {
  return el(
    "select",
    Object.entries(backends).map(([label, names]) => el("optgroup", { label }, names.map((name) => option(name)))),
  );
}

export const drafts = {
  get: (name) => sessionStorage.getItem(`qspec.1.draft.${name}`),
  set: (name, text) => sessionStorage.setItem(`qspec.1.draft.${name}`, text),
  drop: (name) => sessionStorage.removeItem(`qspec.1.draft.${name}`),
};
