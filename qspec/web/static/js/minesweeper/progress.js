// What this browser remembers between games.

import { post } from "../api.js";
import { drafts } from "../specs.js";

const LATEST = "qspec.1.latest-game";

export async function startGame(name, params = {}) {
  const { key } = await post("games", { name, params, text: drafts.get(name) });
  location.hash = `#/minesweeper/${key}`;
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
  return { own, course, levels: [...dealt, ...others] };
}
