import { el } from "../dom.js";

const MOST_ROOMY = 5;

/** A table of the pairs of questions. `cell(pair)` is where a pair's news goes. */
export function questionGrid({ players, pairs }, label) {
  const [down, across] = players.map(({ questions }) => questions);
  const cells = new Map(pairs.map(({ asked }) => [`${asked}`, el("td")]));
  const unasked = () => el("td.unasked", el("span.unseen", "never asked"));
  const isDense = Math.max(down.length, across.length) > MOST_ROOMY;
  const table = el(
    isDense ? "table.pairs.dense" : "table.pairs",
    { "aria-label": label },
    el("tr", el("th"), across.map((question) => el("th", { scope: "col" }, el("span", question.label)))),
    down.map((question, row) =>
      el(
        "tr",
        el("th", { scope: "row" }, el("span", question.label)),
        across.map((_, column) => cells.get(`${[row, column]}`) ?? unasked()),
      ),
    ),
  );
  return { element: el(".scroller", table), isDense, cell: ({ asked }) => cells.get(`${asked}`) };
}
