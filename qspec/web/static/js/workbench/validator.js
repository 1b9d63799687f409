import { el, field, fill, prose } from "../dom.js";
import { plural } from "../format.js";
import { refused } from "../problems.js";

const MOST_KEPT = 5;

/** A validator's input box, and its latest verdicts. `validate(input)` fetches one. */
export function validatorBox(validate) {
  const input = el("input", { required: true, spellcheck: "false", autocomplete: "off" });
  const trouble = el("div");
  const verdicts = el("ul.verdicts", { "aria-live": "polite" });

  async function onsubmit(event) {
    event.preventDefault();
    fill(trouble);
    try {
      const result = await validate(input.value);
      if (result.verdict) fill(verdicts, row(result), [...verdicts.children].slice(0, MOST_KEPT - 1));
    } catch (error) {
      fill(trouble, refused(error));
    }
  }

  const form = el("form.toolbar", { onsubmit }, field("Input to validate", input), el("button", "Validate"));
  const element = el(".validator", { hidden: true }, form, trouble, verdicts);
  return {
    element,
    /** `example` is null for a spec that is no validator. */
    show(example) {
      element.hidden = example === null;
      input.placeholder = example ?? "";
      fill(trouble);
      fill(verdicts);
    },
  };
}

function row({ input, verdict, accepted, shots, note, notes }) {
  const tally = shots ? `accepted in ${accepted.toLocaleString("en")} of ${plural(shots, "shot")}` : "";
  return el(
    `li.${verdict}`,
    el("span.verdict", verdict),
    el("code", input),
    el("span.aside", prose([tally, note].filter(Boolean).join("; "))),
    notes.map((text) => el("span.aside", prose(text))),
  );
}
