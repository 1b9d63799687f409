import { button, el, fill } from "../dom.js";
import { percent, plural } from "../format.js";
import { answerSheet } from "./answers.js";
import { questionGrid } from "./grid.js";
import { outcome, score } from "./scoring.js";

const MARKS = new Map([
  [true, { tone: "pass", sign: "✓", word: "won" }],
  [false, { tone: "fail", sign: "✕", word: "lost" }],
  [null, { tone: "", sign: "?", word: "unanswered" }],
]);

/** The visitor's own strategy: its answers, the questions that it loses, and its score. */
export function classicalPanel(rules) {
  const blank = () => rules.players.map(({ questions }) => questions.map(() => null));
  let strategy = blank();
  const sheets = rules.players.map((player, seat) =>
    answerSheet(player, seat, (question, answer) => {
      strategy[seat][question] = answer;
      show();
    }),
  );
  const grid = questionGrid(rules, "How your strategy does on each pair of questions");
  const summary = el(".summary", { role: "status" });

  function adopt(chosen) {
    strategy = chosen;
    show();
  }

  function show() {
    sheets.forEach((sheet, seat) => sheet.show(strategy[seat]));
    for (const pair of rules.pairs) {
      const { tone, sign, word } = MARKS.get(outcome(rules, strategy, pair));
      fill(grid.cell(pair), el("span", { "aria-hidden": true }, sign), el("span.unseen", word)).className = tone;
    }
    const mine = score(rules, strategy);
    const note = mine.isComplete ? percent(mine.share) : "so far";
    fill(
      summary,
      el("dl.figures", el(".classical", el("dt", "Your strategy wins"), el("dd", mine.fraction, " ", el("small", note)))),
      el("p", remark(mine, rules.best)),
    );
  }

  show();
  return el(
    "section.card.attempt",
    el(
      "header",
      el("h2", el("span.step.classical", "1"), "Agree on your answers"),
      rules.best && button("", "Show a best strategy", () => adopt(structuredClone(rules.best.answers))),
      button("", "Clear", () => adopt(blank())),
    ),
    el(".sheets", sheets.map(({ element }) => element)),
    el(".standing", grid.element, summary),
  );
}

function remark({ isComplete, lost, fraction }, best) {
  if (!isComplete) return "Choose an answer to every question. The players cannot talk once they are asked.";
  if (!lost) return "It wins every pair of questions.";
  const losses = `It loses ${plural(lost, "pair")} of questions.`;
  if (!best) return losses;
  if (fraction === best.bound) return `${losses} No classical strategy does better.`;
  return best.value === best.bound
    ? `${losses} The best classical strategy wins ${best.value}.`
    : `${losses} The best one found wins ${best.value}, and none can pass ${best.bound}.`;
}
