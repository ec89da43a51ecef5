// The inside of <mcp-vet-badge>: checks the target in the address, and shows its badge.
import { startJob } from "./jobs.js";

const link = /** @type {HTMLAnchorElement} */ (document.querySelector("a"));
const target = new URLSearchParams(location.search).get("target") ?? "";
link.search = `?target=${encodeURIComponent(target)}`;

const TEXT_WIDTH = 140;

/**
 * The width is not measured, since the frame may be hidden just now.
 * @param {{ title: string, width: number, verdict?: string, score?: number }} result
 */
function tellParent(result) {
  link.title = result.title;
  parent.postMessage(result, "*");
}

startJob(JSON.stringify({ badge: target }), undefined, [], async (json) => {
  const event = JSON.parse(json);
  if (event.badge) {
    const { svg, title, verdict, score } = event.badge;
    const image = Object.assign(new Image(), {
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
      alt: title,
    });
    await new Promise((resolve) => (image.onload = resolve));
    link.replaceChildren(image);
    tellParent({ title, verdict, score, width: image.naturalWidth });
  } else if (event.refused || event === "crashed") {
    link.textContent = "mcp-vet: not checked";
    tellParent({
      title: `mcp-vet: ${event.refused?.text ?? "the engine did not load"}`,
      width: TEXT_WIDTH,
    });
  }
});
