// Lists text below WCAG's contrast of 4.5, controls without a name, and sideways overflow.
() => {
  // A layout that fits in one of the widest fonts, spaced wider still, fits in a visitor's own.
  Object.assign(document.documentElement.style, {
    fontFamily: '"DejaVu Sans", Verdana, sans-serif',
    letterSpacing: "0.04em",
  });
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  function luminance(layers) {
    for (const colour of ["white", ...layers]) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((level) => level / 255)
      .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  function contrast(element) {
    const behind = [];
    for (let layer = element; layer; layer = layer.parentElement) {
      behind.unshift(getComputedStyle(layer).backgroundColor);
    }
    const levels = [luminance(behind), luminance([...behind, getComputedStyle(element).color])];
    return (Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05);
  }

  const faults = [];
  for (const element of document.querySelectorAll("body *")) {
    if (!element.checkVisibility()) continue;
    const described = element.outerHTML.slice(0, 100);
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (hasText && !element.matches(".unseen") && contrast(element) < 4.5) {
      faults.push(`contrast of ${contrast(element).toFixed(2)}: ${described}`);
    }
    const isNamed = element.ariaLabel || element.labels?.length || (element.matches("a, button") && element.innerText);
    if (element.matches("a, button, input, select, textarea, progress") && !isNamed) {
      faults.push(`no name: ${described}`);
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}
