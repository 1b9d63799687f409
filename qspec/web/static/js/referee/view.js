import { perform } from "../api.js";
import { el, field, fill, waiting } from "../dom.js";
import { refused } from "../problems.js";
import { catalogue, drafts, lastChosen, specChooser } from "../specs.js";
import { classicalPanel } from "./classical.js";
import { quantumPanel } from "./quantum.js";

export async function refereeView(named, leaving) {
  const first = named || lastChosen("referee");
  const { specs, backends } = await catalogue();
  const samplers = Object.fromEntries(
    Object.entries(backends).map(([group, names]) => [group, names.filter((each) => each !== "exact")]),
  );
  const about = el(".about");
  const panels = el(".duel");
  let visit;

  async function open(name) {
    visit?.abort();
    visit = new AbortController();
    const signal = AbortSignal.any([leaving, visit.signal]);
    const draft = { name, text: drafts.get(name) };
    fill(about, el("h1", "Beat the referee"));
    fill(panels, waiting("Reading the rules"));
    try {
      const rules = await perform("rules", draft);
      if (signal.aborted) return;
      fill(
        about,
        el("h1", rules.title),
        rules.description && el("p.lead", rules.description),
        el("p.rule", "The players win when ", el("code", rules.win)),
        draft.text !== null && el("p.notice", "With your edits from the workbench."),
      );
      fill(panels, classicalPanel(rules), quantumPanel(rules, draft, samplers, signal));
    } catch (error) {
      if (!signal.aborted) fill(panels, refused(error));
    }
  }

  const games = specs.filter(({ two_players }) => two_players);
  open(first);
  return el(".referee", el("header.intro", about, field("Game", specChooser("referee", games, first, open))), panels);
}
