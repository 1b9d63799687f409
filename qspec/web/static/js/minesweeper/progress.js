// What this browser remembers between games.

import { post } from "../api.js";
import { drafts } from "../drafts.js";
import { once } from "../repeats.js";
import { catalogue } from "../specs.js";
import { storedUnder } from "../storage.js";

const LATEST = "qspec.1.latest-game";
const WON = "qspec.1.won.";

/** `edits` are those to play with: by default, all that the workbench has. */
export const startGame = once(async (name, params = {}, edits = { drafts: drafts.all() }) => {
  const { key } = await post("games", { ...edits, name, params });
  location.hash = `#/minesweeper/${key}`;
});

/** After the last level comes the list of them. */
export async function startNextLevel(current) {
  const levels = Object.values(shelves((await catalogue()).specs)).flat();
  const names = levels.filter(({ board }) => board).map(({ name }) => name);
  const next = names[names.indexOf(current) + 1];
  if (next) await startGame(next);
  else location.hash = "#/minesweeper";
}

export const latestGame = {
  get: () => localStorage.getItem(LATEST),
  set: (key) => localStorage.setItem(LATEST, key),
  drop: () => localStorage.removeItem(LATEST),
};

/** By a level's `identity`, which follows its text. */
export const wins = {
  has: (identity) => localStorage.getItem(WON + identity) !== null,
  add: (identity) => localStorage.setItem(WON + identity, ""),
  clear: () => storedUnder(localStorage, "won.").forEach((identity) => localStorage.removeItem(WON + identity)),
};

/** The levels on offer, in the order in which they are best played. */
export function shelves(specs) {
  const [own, course, dealt, others] = [[], [], [], []];
  for (const level of specs.filter(({ is_level }) => is_level)) {
    const shelf = !level.bundled ? own : level.name.includes("/course/") ? course : level.laid_by_hand ? others : dealt;
    shelf.push(level);
  }
  return { course, levels: [...dealt, ...others], own };
}
