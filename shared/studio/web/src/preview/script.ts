// Added to previews, never to a repository or a live site. It lets the studio aim a message at a section.
import type { FromPreview, ToPreview } from "./messages";

const SECTION = "[data-section], section[id]";
/** Any page can frame a preview, so the back office and buyers' own pages are never read. */
const PRIVATE_PATH = /^\/(admin|orders|account|checkout)\b/;

if (parent !== window) {
  let studio: string | undefined;
  let isAiming = false;
  const tell = (message: FromPreview) => studio && parent.postMessage(message, studio);
  const tellPath = () =>
    PRIVATE_PATH.test(location.pathname) || tell({ shopwright: "at", path: location.pathname });

  const outline = document.createElement("div");
  outline.style.cssText = `position: fixed; z-index: 2147483647; pointer-events: none; box-sizing: border-box;
    border: 2px solid #2f6fed; border-radius: 4px; background: #2f6fed14; transition: all 80ms`;

  const sectionAt = ({ target }: Event) =>
    isAiming && target instanceof Element && !PRIVATE_PATH.test(location.pathname)
      ? target.closest<HTMLElement>(SECTION)
      : null;

  function highlight(event: Event) {
    const section = sectionAt(event);
    if (!section) return outline.remove();
    const { top, left, width, height } = section.getBoundingClientRect();
    Object.assign(outline.style, {
      top: `${top}px`,
      left: `${left}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    document.documentElement.append(outline);
  }

  function pick(event: MouseEvent) {
    const section = sectionAt(event);
    if (!section) return;
    event.preventDefault();
    event.stopPropagation();
    const text = event.target === section ? "" : ((event.target as HTMLElement).innerText ?? "");
    tell({
      shopwright: "picked",
      section: section.dataset.section ?? section.id,
      path: location.pathname,
      text,
    });
  }

  addEventListener("message", ({ source, origin, data }: MessageEvent<ToPreview | null>) => {
    if (source !== parent || data?.shopwright !== "aim") return;
    [studio, isAiming] = [origin, data.on];
    document.documentElement.style.cursor = isAiming ? "crosshair" : "";
    outline.remove();
    tellPath();
  });
  addEventListener("pointerover", highlight);
  addEventListener("focusin", highlight);
  addEventListener("scroll", () => outline.remove());
  addEventListener("click", pick, { capture: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && tell({ shopwright: "cancelled" }));
  globalThis.navigation?.addEventListener("currententrychange", tellPath);
  // The studio may have spoken before this ran. An empty word makes it speak again.
  parent.postMessage({ shopwright: "ready" } satisfies FromPreview, "*");
}
