// What each cell shows, and what a screen reader says of it.

import { el } from "../dom.js";
import { halves, kets, signed } from "./words.js";

const GOLDEN_ANGLE = 137.5; // keeps the hues of any number of groups apart

export function groupHue(place) {
  return 340 + place * GOLDEN_ANGLE;
}

export function* cellLooks(position, before, exposure) {
  const states = new Map(exposure?.cells.map(({ cell, state }) => [`${cell}`, state]));
  const groups = new Map(exposure?.groups.flatMap((group, place) => group.map((cell) => [`${cell}`, place])));
  for (const [r, row] of position.cells.entries()) {
    for (const [c, shown] of row.entries()) {
      const cell = [r + 1, c + 1];
      const isCovered = shown === "hidden" || shown === "pinned";
      const state = states.get(`${cell}`) ?? (exposure && isCovered && "|0>");
      const look = state ? exposed(state, groups.get(`${cell}`), shown) : seen(shown, before?.cells[r][c]);
      yield { cell, ...look };
    }
  }
}

function seen(shown, before) {
  if (typeof shown === "string") return { classes: [shown], label: shown, content: () => [] };
  const change = typeof before === "number" ? shown - before : 0;
  return {
    classes: ["clue", `of-${Math.min(4, Math.ceil(shown))}`, ...(change ? ["changed"] : [])],
    label: `clue ${shown}${change ? `, was ${before}` : ""}`,
    content: () => [
      el("b", shown || change ? halves(shown) : ""),
      change !== 0 && el(change < 0 ? "span.change.pass" : "span.change.fail", signed(change)),
    ],
  };
}

function exposed(state, group, shown) {
  const found = shown === "mine" ? ["found"] : shown === "pinned" ? ["flagged"] : [];
  const aside = shown === "mine" ? ", where a mine was found" : shown === "pinned" ? ", pinned" : "";
  if (group !== undefined) {
    const name = group < 26 ? String.fromCharCode(65 + group) : `${group + 1}`;
    return {
      classes: ["state", "entangled", ...found],
      hue: groupHue(group),
      label: `entangled, in group ${name}${aside}`,
      content: () => el("b", name),
    };
  }
  const kind = { "|0>": "safe", "|1>": "certain" }[state] ?? "superposed";
  return { classes: ["state", kind, ...found], label: `state ${kets(state)}${aside}`, content: () => el("b", kets(state)) };
}
