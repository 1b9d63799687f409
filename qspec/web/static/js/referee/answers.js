import { el, option } from "../dom.js";

const MOST_BUTTONS = 8;

/** A player's side of the strategy: an answer to choose for each question. */
export function answerSheet(player, seat, onChoice) {
  const rows = player.questions.map(({ label, answers }, question) => {
    const make = answers.length > MOST_BUTTONS ? menu : buttons;
    const name = `${player.name}'s answer to ${label}`;
    return { label, ...make(answers, name, `${seat}-${question}`, (place) => onChoice(question, place)) };
  });
  return {
    element: el(
      "section.sheet-of-answers",
      el("h3", player.name, el("span.aside", " answers ", el("code", player.answer))),
      el(".rows", rows.map(({ label, control }) => [el("code.question", label), control])),
    ),
    show: (choices) => rows.forEach((row, question) => row.show(choices[question])),
  };
}

function buttons(answers, label, name, onChoice) {
  const inputs = answers.map((_, place) => el("input", { type: "radio", name, onchange: () => onChoice(place) }));
  return {
    control: el(
      ".chips",
      { role: "radiogroup", "aria-label": label },
      answers.map((answer, place) => el("label", inputs[place], answer)),
    ),
    show: (chosen) => inputs.forEach((input, place) => (input.checked = place === chosen)),
  };
}

function menu(answers, label, _, onChoice) {
  const control = el(
    "select",
    { "aria-label": label, onchange: () => onChoice(control.value ? Number(control.value) : null) },
    option("", "choose"),
    answers.map((answer, place) => option(place, answer)),
  );
  return { control, show: (chosen) => (control.value = chosen ?? "") };
}
