// Colours a line of YAML. It only has to look right: the server does the parsing.

import { el } from "../dom.js";

const TOKENS = new RegExp(
  [
    /(?<comment>(?<=^|\s)#.*)/,
    /(?<key>(?<=^[\s-]{0,80}|[{,] ?)[\w.]+(?:\([\w, ]*\))?(?=:(?:\s|$)))/,
    /(?<quoted>"[^"]*"|\|[01+-]+>)/,
    /(?<number>\b\d+(?:\.\d+)?\b)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const LONGEST_COLOURED = 2000;

/** `faults` are the `[start, end]` stretches of the line to underline. */
export function highlight(line, faults) {
  if (line.length > LONGEST_COLOURED) return [line];
  const kinds = Array(line.length).fill("");
  for (const { 0: text, index, groups } of line.matchAll(TOKENS)) {
    kinds.fill(`.${Object.keys(groups).find((kind) => groups[kind])}`, index, index + text.length);
  }
  const classes = kinds.map((kind, place) =>
    faults.some(([start, end]) => start <= place && place < end) ? `${kind}.fault` : kind,
  );
  const runs = [];
  for (let start = 0, end = 1; start < line.length; end++) {
    if (classes[end] === classes[start]) continue;
    const text = line.slice(start, end);
    runs.push(classes[start] ? el(`span${classes[start]}`, text) : text);
    start = end;
  }
  return runs;
}
