import { perform } from "../api.js";
import { showDialog } from "../dialogs.js";
import { button, el, field, fill, offer, option, waiting } from "../dom.js";
import { latest } from "../latest.js";
import { refused } from "../problems.js";

/** Draws the spec that `subject()` gives, but only while it is `visible`: drawing is slow. */
export function circuitPanel(subject, where) {
  const chooser = el("select", { onchange: refresh });
  const chooserField = field("Circuit", chooser);
  const optimized = el("input", { type: "checkbox", onchange: refresh });
  const picture = el(".drawing", { tabindex: 0 });
  const enlarge = () => showDialog("The circuit", el(".drawing", { tabindex: 0 }, picture.firstChild.cloneNode(true)), ".whole");
  const options = [el("label.check", optimized, "Optimised, as it runs"), button("", "Enlarge", enlarge)];
  let isVisible = false;
  let isOutdated = false;
  let isCleared = false;

  const draw = latest(async (isStale, signal) => {
    isOutdated = isCleared = false;
    if (!picture.querySelector("img")) fill(picture, waiting("Drawing"));
    picture.ariaBusy = true;
    const request = { ...subject(), circuit: chooser.value || null, optimize: optimized.checked };
    try {
      const { labels, label, svg, description } = await perform("draw", request, { signal });
      if (isStale() || isCleared) return;
      offer(chooser, labels.map((each) => option(each)));
      chooserField.hidden = labels.length < 2;
      // As an image, a drawing can neither run a script nor restyle the page.
      const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
      const onload = ({ target }) => target.style.setProperty("--drawn-width", `${target.naturalWidth / 16}rem`);
      fill(picture, el("img", { src, alt: `Circuit ${label}: ${description}`, onload }));
    } catch (error) {
      if (!isCleared) fill(picture, refused(error, where));
    }
    picture.ariaBusy = false;
  });

  function refresh() {
    isOutdated = true;
    if (isVisible) draw();
  }

  return {
    element: el(".panel.circuit", el(".toolbar", chooserField, options), picture),
    refresh,
    clear(reason) {
      isOutdated = false;
      isCleared = true;
      chooserField.hidden = true;
      picture.ariaBusy = false;
      fill(picture, el("p.empty", reason));
    },
    set visible(value) {
      isVisible = value;
      if (isVisible && isOutdated) draw();
    },
  };
}
