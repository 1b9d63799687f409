import { perform } from "../api.js";
import { button, el, field, fill, notice, offer, option, prose, waiting } from "../dom.js";
import { decimal, plural } from "../format.js";
import { latest } from "../latest.js";
import { refused } from "../problems.js";

/** Steps through the spec that `subject()` gives. `onStep` hears the current step's place, or null. */
export function tracePanel(subject, where, onStep) {
  const chooser = el("select", { onchange: refresh });
  const chooserField = field("Circuit", chooser);
  const slider = el("input", { type: "range", min: 1, value: 1, "aria-label": "Step", oninput: showStep });
  const back = button("", "Back", () => move(-1));
  const next = button("", "Next", () => move(1));
  const controls = el(".toolbar", { hidden: true }, chooserField, back, slider, next);
  const content = el(".states");
  let trace = null;
  let isVisible = false;
  let isOutdated = false;
  let isCleared = false;

  const follow = latest(async (isStale, signal) => {
    isOutdated = isCleared = false;
    if (!trace) fill(content, waiting("Tracing"));
    try {
      const found = await perform("trace", { ...subject(), circuit: chooser.value || null }, { signal });
      if (isStale() || isCleared) return;
      if (found.steps.length === 0) return showInstead([el("p.empty", "There is no step to show."), notes(found)]);
      trace = found;
      offer(chooser, trace.labels.map((each) => option(each)));
      chooserField.hidden = trace.labels.length < 2;
      controls.hidden = false;
      slider.max = trace.steps.length;
      showStep();
    } catch (error) {
      if (!isCleared) showInstead(refused(error, where));
    }
  });

  function refresh() {
    isOutdated = true;
    if (isVisible) follow();
  }

  function move(steps) {
    slider.stepUp(steps);
    showStep();
  }

  function showStep() {
    const number = slider.valueAsNumber;
    const { text, place, is_imported, branches, branch_count } = trace.steps[number - 1];
    const count = `Step ${number} of ${trace.steps.length}`;
    back.ariaDisabled = number === 1;
    next.ariaDisabled = number === trace.steps.length;
    slider.ariaValueText = `${count}: ${text}`;
    fill(
      content,
      el("p.current", el("strong", count), is_imported ? `${place.source}, line ${place.line}` : where(place), el("code", text)),
      branches.map((branch) => branchView(branch, trace.registers, branch_count > 1)),
      branch_count > branches.length && el("p.aside", `The first ${branches.length} of ${branch_count} branches.`),
      notes(trace),
    );
    onStep(isVisible ? place : null);
  }

  function showInstead(other) {
    trace = null;
    controls.hidden = true;
    fill(content, other);
    onStep(null);
  }

  return {
    element: el(".panel.trace", controls, content),
    refresh,
    clear(reason) {
      isOutdated = false;
      isCleared = true;
      if (!reason) slider.value = 1;
      showInstead(el("p.empty", reason));
    },
    set visible(value) {
      isVisible = value;
      if (isVisible && isOutdated) follow();
      else if (trace) showStep();
    },
  };
}

function notes(trace) {
  return trace.notes.map((note) => notice(prose(note)));
}

function branchView({ chance, bits, state, amplitudes, amplitude_count }, registers, isOneOfMany) {
  const title = [...bits, ...(isOneOfMany ? [`probability ${chance}`] : [])].join(", ");
  const heads = [`|${registers.map(([name]) => name).join(" ")}>`, "Amplitude", "Size", "Phase"];
  return el(
    "section.branch",
    title && el("p", el("strong", title)),
    el("p.ket", state.replace(/(?<=[01]) (?=[01]+[ >])/g, "\u00a0")), // no line breaks within a ket
    amplitudes.length > 0 &&
      el(
        "table",
        { "aria-label": `Amplitudes${title && ` where ${title}`}` },
        el("thead", el("tr", heads.map((head) => el("th", { scope: "col" }, head)))),
        el("tbody", amplitudes.map((amplitude) => amplitudeRow(amplitude, registers))),
      ),
    amplitude_count > amplitudes.length &&
      el("p.aside", `The ${amplitudes.length} largest of ${plural(amplitude_count, "amplitude")}.`),
  );
}

function amplitudeRow([label, real, imaginary], registers) {
  const size = Math.hypot(real, imaginary);
  const degrees = (Math.round((Math.atan2(imaginary, real) * 180) / Math.PI) + 360) % 360;
  const digits = [...label];
  return el(
    "tr",
    el("th", { scope: "row" }, `|${registers.map(([, width]) => digits.splice(0, width).join("")).join(" ")}>`),
    el("td", el(".amplitude", { "--size": size, "--phase": degrees })),
    el("td", decimal(size, 3)),
    el("td", `${degrees}°`),
  );
}
