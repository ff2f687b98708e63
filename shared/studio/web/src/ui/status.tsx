import type { Status } from "../api/types";
import { Badge, type Tone } from "./states";

const STATUSES: Record<Status, [string, Tone]> = {
  running: ["Running", "plain"],
  answered: ["Done, with no new version", "plain"],
  committed: ["Saved", "good"],
  rejected: ["Not saved: a check failed", "bad"],
  needs_input: ["Asked you", "warn"],
  refused: ["Refused", "bad"],
  cancelled: ["Stopped", "plain"],
  failed: ["Failed", "bad"],
};

export function RunStatus({ status }: { status: Status }) {
  const [label, tone] = STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}
