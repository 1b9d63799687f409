// What this browser remembers between games.

import { post } from "../api.js";
import { catalogue, drafts } from "../specs.js";

const LATEST = "qspec.1.latest-game";

export async function startGame(name, params = {}) {
  const { key } = await post("games", { name, params, text: drafts.get(name) });
  location.hash = `#/minesweeper/${key}`;
}

/** After the last level comes the list of them. */
export async function startNextLevel(current) {
  const names = Object.values(shelves((await catalogue()).specs)).flat().map(({ name }) => name);
  const next = names[names.indexOf(current) + 1];
  if (next) await startGame(next);
  else location.hash = "#/minesweeper";
}

export const latestGame = {
  get: () => localStorage.getItem(LATEST),
  set: (key) => localStorage.setItem(LATEST, key),
  drop: () => localStorage.removeItem(LATEST),
};

export const wins = {
  has: (name) => localStorage.getItem(`qspec.1.won.${name}`) !== null,
  add: (name) => localStorage.setItem(`qspec.1.won.${name}`, ""),
};

/** The levels on offer, in the order in which they are best played. */
export function shelves(specs) {
  const levels = specs.filter(({ board }) => board);
  const [own, course, dealt, others] = [[], [], [], []];
  for (const level of levels) {
    const shelf = !level.bundled ? own : level.name.includes("/course/") ? course : level.laid_by_hand ? others : dealt;
    shelf.push(level);
  }
  return { course, levels: [...dealt, ...others], own };
}
