import { button, el, fill } from "./dom.js";
import { refused } from "./problems.js";
import { once } from "./repeats.js";

/** A modal dialog, which leaves the page when it is closed. */
export function showDialog(title, content, classes = "") {
  const dialog = el(
    `dialog${classes}`,
    { "aria-label": title, onclose: () => dialog.remove() },
    el("header", el("h2", title), button("", "Close", () => dialog.close())),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Has `act` done once the visitor agrees. If that is refused, the dialog stays and says why. */
export function ask(title, content, verb, act) {
  const trouble = el("div");
  const attempt = once(async () => {
    try {
      await act();
      dialog.close();
    } catch (error) {
      fill(trouble, refused(error));
    }
  });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt();
  };
  const dialog = showDialog(title, el("form", { onsubmit }, content, trouble, el("button.primary", verb)), ".question");
}
