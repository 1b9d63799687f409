import { get } from "../api.js";
import { button, el, prose } from "../dom.js";
import { plural } from "../format.js";
import { refused } from "../problems.js";
import { catalogue } from "../specs.js";
import { latestGame, shelves, startGame, wins } from "./progress.js";
import { setupForm } from "./setup.js";
import { GOALS, kets } from "./words.js";

export async function levelsView() {
  const [{ specs, board_limits }, unfinished] = await Promise.all([catalogue(), unfinishedGame()]);
  const { own, course, levels } = shelves(specs);
  const section = (title, note, content) => el("section", el("h2", title, " ", el("span.aside", note)), content);
  const cards = (members) => el("ul.level-cards", members.map(card));
  return el(
    ".levels",
    el(
      "header.intro",
      el(
        "div",
        el("h1", "Quantum Minesweeper"),
        el("p.lead", "Every cell is a qubit, and a mine is |1⟩. A clue is the expected number of mines around it. ",
          "Measure the cells that you trust, and use gates to probe and defuse the others."),
      ),
      unfinished,
    ),
    section("The course", "One idea at a time", cards(course)),
    section("Levels", "Put it to use", cards(levels)),
    own.length > 0 && section("Your levels", "From the served folder", cards(own)),
    section("Advanced set-up", "Entanglement 0 lays plain mines, 1 superposes them, and more entangles groups of that size",
      setupForm(board_limits, start)),
  );
}

async function unfinishedGame() {
  const key = latestGame.get();
  const game = key && (await get(`games/${key}`).catch(latestGame.drop));
  const isUnfinished = game?.position.status === "playing" && game.position.turns > 0;
  return isUnfinished && el("a.button.primary", { href: `#/minesweeper/${key}` }, "Continue your game");
}

function card({ name, label, title, description, board }) {
  const facts = [
    `${board.rows} × ${board.cols}`,
    plural(Number(board.mines), "mine cell"),
    board.goal,
    board.budget !== "none" && plural(Number(board.budget), "gate"),
  ];
  const isWon = wins.has(name);
  return el(
    "li.card",
    el(".thumbnail", { "--rows": Math.min(board.rows, 12), "--cols": Math.min(board.cols, 12) }),
    el(
      "h3",
      button(".link", title || label, ({ target }) => start(name, {}, target.closest("li"))),
      isWon && el("span.verdict.pass", "won"),
    ),
    el("p.blurb", description ? prose(kets(description)) : `${GOALS[board.goal]}.`),
    el("p.facts", facts.filter(Boolean).join(" · ")),
  );
}

async function start(name, params, place) {
  place.querySelector("[role=alert]")?.remove();
  place.ariaBusy = true;
  await startGame(name, params).catch((error) => place.append(refused(error)));
  place.ariaBusy = false;
}
