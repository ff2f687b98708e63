import { useApi } from "../api/client";
import type { Automation } from "../api/types";
import { moment } from "../format";
import { Alert } from "../ui/states";
import { useDesk } from "./context";

const REFRESH_MS = 300_000;

/** What went wrong while the owner was away, for as long as it stays wrong. */
export function Notices() {
  const { api, site, linkTo } = useDesk();
  const automations = useApi<Automation[]>(`${api}/automations`, { refreshInterval: REFRESH_MS }).data ?? [];
  const notice = (key: string, message: string, hint: string, panel: string) => (
    <Alert key={key} problem={{ code: key, message, hint }}>
      <a className="button" href={linkTo(panel)}>
        Details
      </a>
    </Alert>
  );
  return (
    <div className="notices">
      {site?.outage &&
        notice(
          "outage",
          `Your site has been down since ${moment(site.outage.since)}.`,
          site.outage.message,
          "health",
        )}
      {automations.map(
        ({ id, name, paused_because }) =>
          paused_because && notice(id, `“${name}” is paused.`, paused_because, "automations"),
      )}
    </div>
  );
}
