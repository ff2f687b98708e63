// Closing the tab stops the runs that it began. The server waits a few seconds first, so a reload does not.
import { request } from "../api/client";
import { stored } from "../stored";

export const keepsRunning = stored(localStorage, "keeps-running", false);

/** `label` is set for a run that its thread's history does not hold, such as a deploy. */
type Begun = { run: string; thread: string; label?: string };

export const begunHere = stored<Begun[]>(sessionStorage, "runs", []);

export function remember(begun: Begun) {
  forget(begun.run);
  begunHere.set([...begunHere.get(), begun]);
}

export function forget(run: string) {
  begunHere.set(begunHere.get().filter((begun) => begun.run !== run));
}

function tell(method: "POST" | "DELETE", run: string) {
  request(`/v1/runs/${run}/leave`, { method, keepalive: true }).catch(() => {});
}

/** Said twice, since the word that the old page left may arrive after the first. */
export function sayBack(run: string) {
  tell("DELETE", run);
  setTimeout(() => tell("DELETE", run), 5000);
}

export function watchPresence() {
  addEventListener("pageshow", () => begunHere.get().forEach(({ run }) => sayBack(run)));
  addEventListener("pagehide", () => {
    if (!keepsRunning.get()) begunHere.get().forEach(({ run }) => tell("POST", run));
  });
}
