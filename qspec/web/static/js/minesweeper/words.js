// How the game's notions are written on the page.

export const GOALS = {
  clear: "Make every cell certainly safe",
  identify: "Reveal every safe cell",
  sandbox: "Try anything: nothing wins or loses",
};

export const MOVE_SETS = {
  classic: "Measure and pin",
  one_qubit: "Basic one-cell gates",
  one_qubit_complete: "All one-cell gates",
  two_qubit: "All gates",
};

/** Each tool's symbol and shortcut. A capital letter means Shift. */
export const TOOLS = {
  m: { symbol: "Measure", key: "m" },
  pin: { symbol: "Pin", key: "p" },
  x: { symbol: "X", key: "x" },
  y: { symbol: "Y", key: "y" },
  z: { symbol: "Z", key: "z" },
  h: { symbol: "H", key: "h" },
  s: { symbol: "S", key: "s" },
  sdg: { symbol: "S†", key: "S" },
  sx: { symbol: "√X", key: "v" },
  sxdg: { symbol: "√X†", key: "V" },
  sy: { symbol: "√Y", key: "r" },
  sydg: { symbol: "√Y†", key: "R" },
  cx: { symbol: "CX", key: "X" },
  cy: { symbol: "CY", key: "Y" },
  cz: { symbol: "CZ", key: "Z" },
  swap: { symbol: "Swap", key: "w" },
};

/** Every clue is a multiple of a half. */
export function halves(value) {
  return Number.isInteger(value) ? `${value}` : `${Math.floor(value) || ""}½`;
}

export function signed(change) {
  return `${change < 0 ? "−" : "+"}${halves(Math.abs(change))}`;
}

export function kets(text) {
  return text.replace(/\|(-?i|[01+-]+)>/g, (_, label) => `|${label.replaceAll("-", "−")}⟩`);
}

/** Gates by the symbols on their buttons, where those are more than the name in capitals. */
export function symbols(text) {
  return text.replace(/\b(sdg|s[xy](dg)?)\b/g, (name) => TOOLS[name].symbol);
}

/** A move as the server takes it. */
export function spell({ action, cells }) {
  return [action, ...cells.map((cell) => cell.join(","))].join(" ");
}

function moved(change) {
  return `${change < 0 ? "fell" : "rose"} by ${halves(Math.abs(change))}`;
}

/** In the sandbox, the cells that a measurement freed from their group, each with its new state. */
export function collapsed(before, position) {
  if (position.goal !== "sandbox" || !before || position.recent.at(-1).action !== "m") return [];
  const { cells } = position.recent.at(-1);
  const states = new Map(position.exposed.cells.map(({ cell, state }) => [`${cell}`, state]));
  return before.exposed.groups
    .flat()
    .map((cell) => ({ cell, state: states.get(`${cell}`) ?? "|0>" }))
    .filter(({ cell, state }) => state !== "entangled" && `${cell}` !== `${cells[0]}`);
}

/** What a turn was seen to do. */
export function effect({ outcome, change, meter_change, undone }) {
  return [
    undone && `took back ${symbols(undone)}`,
    outcome !== null && (outcome ? "read 1: a mine" : "read 0: safe"),
    change !== null && (change ? `its chance of a mine ${moved(change)}` : "its chance did not move"),
    meter_change && `entangled cells ${moved(meter_change)}`,
  ]
    .filter(Boolean)
    .join("; ");
}
