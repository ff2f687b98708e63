// The address is #/project/thread/panel, so that a reload or a bookmark opens the same view.
import { useSyncExternalStore } from "react";

export type Route = { project?: string; thread?: string; panel?: string };

export function href({ project = "", thread = "", panel = "" }: Route) {
  return `#/${[project, thread, panel].filter(Boolean).map(encodeURIComponent).join("/")}`;
}

export function go(route: Route) {
  location.hash = href(route);
}

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  try {
    const [project, thread, panel] = hash.split("/").slice(1).map(decodeURIComponent);
    return { project, thread, panel };
  } catch {
    return {};
  }
}
