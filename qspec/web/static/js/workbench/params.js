import { el, field, fill, option } from "../dom.js";
import { folder } from "../folder.js";
import { remembered } from "../storage.js";

/** A control for each of a spec's params. One that is left empty is up to the case, or the default. */
export function paramControls(onChange) {
  const controls = el(".toolbar", { onchange: onChange });
  const element = el("details.params", { hidden: true, open: true }, el("summary", "Params"), controls);
  let shown;
  return {
    element,
    show(specName, params) {
      if (shown === (shown = JSON.stringify([specName, params]))) return;
      element.hidden = params.length === 0;
      remembered(`params.${folder.id}.${specName}`, fill(controls, params.map(control)));
    },
    get values() {
      const given = [...controls.querySelectorAll("[name]")].filter(({ value }) => value.trim());
      return Object.fromEntries(given.map(({ name, value }) => [name, value]));
    },
  };
}

function control({ name, default: usual, choices, doc }) {
  const attributes = { name, title: doc || null };
  const input = choices.length
    ? el("select", attributes, option("", `(${usual})`), choices.map((choice) => option(choice)))
    : el("input", { ...attributes, placeholder: usual, spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
  const labelled = field(name, input);
  labelled.style.setProperty("--characters", Math.max(name.length, usual.length + (choices.length ? 5 : 0)));
  return labelled;
}
