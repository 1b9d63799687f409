// Edits that are not saved, each as its `text` and the version of the file that is its `base`.

import { folder } from "./folder.js";
import { stored, storedUnder } from "./storage.js";

const PLACE = `draft.${folder.id}.`;
const slot = (name) => stored(localStorage, PLACE + name);
const unstored = new Map(); // those for which the browser had no room

export const drafts = {
  get: (name) => unstored.get(name) ?? slot(name).get(),

  all: () =>
    Object.fromEntries([...storedUnder(localStorage, PLACE), ...unstored.keys()].sort().map((name) => [name, drafts.get(name)])),

  set(name, draft) {
    try {
      slot(name).set(draft);
      unstored.delete(name);
    } catch {
      unstored.set(name, draft);
    }
  },

  drop(name) {
    slot(name).drop();
    unstored.delete(name);
  },
};

addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());
