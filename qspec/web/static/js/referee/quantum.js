import { perform } from "../api.js";
import { button, el, field, fill, waiting } from "../dom.js";
import { percent, plural } from "../format.js";
import { refused } from "../problems.js";
import { backendChooser } from "../specs.js";
import { questionGrid } from "./grid.js";

const FIRST_PAUSE_MS = 900;
const SHORTEST_PAUSE_MS = 70;
const MOST_DOTS = 120;

/** The spec's own strategy, round by round. Each round is a shot of its circuit. */
export function quantumPanel(rules, draft, backends, signal) {
  const whose = rules.has_qubits ? "quantum" : "spec's own";
  const heading = el("h2", el("span.step.quantum", "2"), `Watch the ${whose} strategy`);
  if (!rules.has_strategy) {
    return el("section.card.match", el("header", heading), el("p.empty", "This spec gives no strategy to watch."));
  }
  const backend = backendChooser(backends);
  const play = button(".primary", "Play", () => setPlaying(!playing));
  const stage = el(".stage", { "aria-live": "polite", "aria-atomic": true });
  const tally = el("div");
  let match, playing;

  function reset() {
    setPlaying(false);
    match = new Match(rules, { ...draft, backend: backend.value }, signal);
    fill(stage, scene(rules));
    fill(tally, match.element);
  }

  async function playRound() {
    const current = match;
    try {
      if (!current.isReady) fill(stage, waiting("Running the circuits"));
      const round = await current.next();
      if (current === match) fill(stage, scene(rules, round));
    } catch (error) {
      if (signal.aborted || current !== match) return;
      setPlaying(false);
      fill(stage, refused(error));
    }
  }

  async function setPlaying(isPlaying) {
    const turn = (playing = isPlaying ? Symbol() : null);
    fill(play, isPlaying ? "Pause" : "Play");
    stage.ariaLive = isPlaying ? "off" : "polite";
    for (let pause = FIRST_PAUSE_MS; turn && turn === playing && !signal.aborted; pause *= 0.88) {
      await playRound();
      await new Promise((resume) => setTimeout(resume, Math.max(pause, SHORTEST_PAUSE_MS)));
    }
  }

  function step() {
    setPlaying(false);
    playRound();
  }

  backend.addEventListener("change", reset);
  reset();
  return el(
    "section.card.match",
    el("header", heading),
    el(".toolbar", field("Backend", backend), play, button("", "One round", step), button("", "Reset", reset)),
    stage,
    tally,
  );
}

/** The rounds played so far on one backend, and a supply of further ones. */
class Match {
  #rules;
  #fetch;
  #fetching = null;
  #supply = [];
  #all = { won: 0, played: 0 };
  #byPair = new Map();
  #grid;
  #summary = el(".summary");
  #dots = el(".dots", { "aria-hidden": true });

  constructor(rules, request, signal) {
    this.#rules = rules;
    this.#fetch = async () => this.#supply.push(...(await perform("rounds", request, { signal })));
    this.#grid = questionGrid(rules, "Rounds won, of those played, for each pair of questions");
    this.element = el("div", el(".standing", this.#grid.element, this.#summary), this.#dots);
    this.#showSummary();
  }

  get isReady() {
    return this.#supply.length > 0;
  }

  async next() {
    while (!this.isReady) await (this.#fetching ??= this.#fetch().finally(() => (this.#fetching = null)));
    const round = this.#supply.shift();
    const pair = this.#byPair.get(`${round.asked}`) ?? { won: 0, played: 0 };
    this.#byPair.set(`${round.asked}`, pair);
    for (const count of [pair, this.#all]) {
      count.played += 1;
      count.won += round.won;
    }
    this.element.querySelector(".current")?.classList.remove("current");
    const tone = pair.won === pair.played ? "pass" : pair.won ? "inconclusive" : "fail";
    fill(this.#grid.cell(round), el("small", `${pair.won}/${pair.played}`)).className = `${tone} current`;
    fill(this.#dots, [...this.#dots.children].slice(1 - MOST_DOTS), el(round.won ? "i.pass" : "i.fail"));
    this.#showSummary();
    return { ...round, number: this.#all.played };
  }

  #showSummary() {
    const { won, played } = this.#all;
    const { best } = this.#rules;
    const figure = played ? [percent(won / played), " ", el("small", `${won} of ${plural(played, "round")}`)] : "–";
    fill(
      this.#summary,
      el("dl.figures", el(".quantum", el("dt", "It has won"), el("dd", figure))),
      best && el("p", `In the long run, no classical strategy passes ${best.bound}, or ${percent(best.bound_share)}.`),
    );
  }
}

function scene({ players }, round) {
  const [first, second] = players.map(({ name, questions }, seat) =>
    el(
      ".player",
      el("h3", name),
      el("p", el("span.aside", "asked "), el("code", round ? questions[round.asked[seat]].label : "…")),
      el("p", el("span.unseen", "answers "), el("code.answer", round ? round.answers[seat] : "?")),
    ),
  );
  const ruling = round
    ? el(round.won ? ".ruling.pass" : ".ruling.fail", el("p.aside", `round ${round.number}`), el("span.verdict", round.won ? "won" : "lost"))
    : el(".ruling", el("p.aside", "referee"));
  return [first, ruling, second];
}
