import { button, el, field, fill, waiting } from "../dom.js";
import { refused } from "../problems.js";
import { backendChooser } from "../specs.js";
import { remembered } from "../storage.js";
import { Match } from "./match.js";

const FIRST_PAUSE_MS = 900;
const SHORTEST_PAUSE_MS = 70;
const MOST_ROUNDS = 100_000;
const MOST_PAUSES = 100; // a longer match plays several rounds between two

/** The spec's own strategy, round by round. Each round is a shot of its circuit. */
export function quantumPanel(rules, request, backends, leaving) {
  const whose = rules.has_qubits ? "quantum" : "spec's own";
  const heading = el("h2", el("span.step.quantum", "2"), `Watch the ${whose} strategy`);
  if (!rules.has_strategy) {
    return el("section.card.match", el("header", heading), el("p.empty", "This spec gives no strategy to watch."));
  }
  const backend = backendChooser(backends);
  const rounds = el("input", { name: "rounds", type: "number", min: 1, max: MOST_ROUNDS, placeholder: "no end" });
  const toggle = el("button.primary", "Play");
  const step = button("", "One round", () => playing || play(1));
  const stage = el(".stage", { "aria-live": "polite", "aria-atomic": true });
  const tally = el("div");
  let match, lastRound;
  let playing = null; // what stops the rounds that are under way

  function setPlaying(stopper) {
    playing?.abort();
    playing = stopper;
    fill(toggle, playing ? "Pause" : "Play");
    step.ariaDisabled = playing !== null;
    fill(stage, scene(rules, lastRound));
  }

  function reset() {
    lastRound = null;
    setPlaying(null);
    match = new Match(rules, { ...request, version: rules.version, backend: backend.value });
    fill(tally, match.element);
  }

  async function play(count) {
    setPlaying(new AbortController());
    stage.ariaLive = count > 1 ? "off" : "polite";
    const signal = AbortSignal.any([leaving, playing.signal]);
    const between = count < Infinity ? Math.ceil(count / MOST_PAUSES) : 1;
    try {
      for (let played = 0, pause = FIRST_PAUSE_MS; played < count; played++) {
        if (played > 0 && played % between === 0) {
          await new Promise((resume) => setTimeout(resume, Math.max((pause *= 0.88), SHORTEST_PAUSE_MS)));
        }
        if (!match.ready) await restock(signal);
        signal.throwIfAborted();
        lastRound = match.next();
        fill(stage, scene(rules, lastRound));
      }
      setPlaying(null);
    } catch (error) {
      if (signal.aborted) return;
      setPlaying(null);
      fill(stage, refused(error));
    }
  }

  function restock(signal) {
    signal.throwIfAborted();
    const progress = el("progress", { "aria-label": "Progress of the circuits" });
    fill(stage, el(".restocking", waiting("Running the circuits"), progress));
    return match.restock({ signal, onProgress: (done) => (progress.value = done) });
  }

  function onsubmit(event) {
    event.preventDefault();
    if (playing) setPlaying(null);
    else play(Number(rounds.value) || Infinity);
  }

  const controls = [field("Backend", backend), field("Rounds", rounds), toggle, step, button("", "Reset", reset)];
  const form = remembered("match", el("form.toolbar", { onsubmit }, controls));
  backend.addEventListener("change", reset);
  reset();
  return el("section.card.match", el("header", heading), form, stage, tally);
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
    ? el(`.ruling.${round.mark.tone}`, el("p.aside", `round ${round.number}`), el("span.verdict", round.mark.word))
    : el(".ruling", el("p.aside", "referee"));
  return [first, ruling, second];
}
