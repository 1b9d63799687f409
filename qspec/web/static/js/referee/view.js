import { perform } from "../api.js";
import { button, el, field, fill, notice, waiting } from "../dom.js";
import { drafts } from "../drafts.js";
import { onSpecsChanged } from "../folder.js";
import { linked, refused } from "../problems.js";
import { catalogue, SpecChooser } from "../specs.js";
import { classicalPanel } from "./classical.js";
import { quantumPanel } from "./quantum.js";
import { statement } from "./rules.js";

export async function refereeView(named, leaving) {
  const { backends } = await catalogue();
  const samplers = Object.fromEntries(
    Object.entries(backends).map(([group, names]) => [group, names.filter((each) => each !== "exact")]),
  );
  const about = el(".about");
  const panels = el(".duel");
  const chooser = new SpecChooser("referee", open);
  let reading; // the latest request for rules
  let shown; // the version of the rules on show, and what stops their match

  function open(name, usesDrafts = true) {
    chooser.chosen = name;
    show(null, el("h1", "Beat the referee"), () => waiting("Reading the rules"));
    read(name, usesDrafts);
  }

  /** Rules that are as before leave the answers and the match alone. */
  async function read(name, usesDrafts) {
    const request = { name, drafts: usesDrafts ? drafts.all() : {} };
    const mine = (reading = { name, usesDrafts });
    const rules = await perform("rules", request).catch((error) => ({ error }));
    if (mine !== reading || leaving.aborted || rules.version === shown.version) return;
    const edits = notice("With your edits from the workbench. ", button(".link", "Leave them out", () => open(name, false)));
    if (rules.error) {
      return show(null, [el("h1", "Beat the referee"), request.drafts[name] && edits], () => refused(rules.error, linked));
    }
    show(rules.version, [statement(rules), rules.edited && edits], (signal) => [
      classicalPanel(rules),
      quantumPanel(rules, request, samplers, signal),
    ]);
  }

  function show(version, heading, content) {
    shown?.stopper.abort();
    shown = { version, stopper: new AbortController() };
    fill(about, heading);
    fill(panels, content(AbortSignal.any([leaving, shown.stopper.signal])));
  }

  async function list() {
    chooser.specs = (await catalogue()).specs.filter(({ two_players }) => two_players);
  }

  await list();
  if (!leaving.aborted) open(named || chooser.usual);
  onSpecsChanged(() => Promise.all([list(), read(reading.name, reading.usesDrafts)]), leaving);
  return el(".referee", el("header.intro", about, field("Game", chooser.element)), panels);
}
