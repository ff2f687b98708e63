import { HeartPulse, ScanSearch } from "lucide-react";
import { useApi } from "../api/client";
import type { Finding, SiteAlert } from "../api/types";
import { moment, number, words } from "../format";
import { Figures, Row, Section } from "../ui/layout";
import { Badge, Empty, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";

export function Health() {
  const { api, site, busy, runTool } = useDesk();
  const scan = site?.scan;
  const button = (
    <button disabled={busy || !site?.head} onClick={() => runTool("Scan the site", "maintenance_scan")}>
      <ScanSearch /> Scan now
    </button>
  );
  return (
    <>
      <Section title="Scan" text={scan ? `Last scanned ${moment(scan.at)}.` : undefined} action={button}>
        {scan ? (
          <>
            <Figures
              of={{
                Pages: number(scan.report.pages),
                Fixed: number(scan.report.fixed.length),
                "Left to fix": number(scan.report.remaining.length),
              }}
            />
            <ul className="rows">
              {scan.report.remaining.map((finding, index) => (
                <FindingRow key={index} finding={finding} />
              ))}
              {scan.report.fixed.map((finding, index) => (
                <FindingRow key={index} finding={finding} isFixed />
              ))}
            </ul>
          </>
        ) : (
          <Empty
            icon={HeartPulse}
            title="Not scanned yet"
            text="A scan looks for errors, broken links, gaps in SEO and slow pages, and fixes what it can."
          />
        )}
      </Section>
      <Section title="Alerts" text="A published site is checked every hour.">
        <Loaded from={useApi<SiteAlert[]>(`${api}/alerts`)}>
          {(alerts) => (
            <ul className="rows">
              {alerts.length === 0 && (
                <Row title="No alerts" text="An outage or a paused automation would be listed here." />
              )}
              {alerts.map(({ kind, at, message }) => (
                <Row
                  key={kind + at}
                  title={moment(at)}
                  badge={<Badge tone={kind === "recovered" ? "good" : "bad"}>{words(kind)}</Badge>}
                  text={message}
                />
              ))}
            </ul>
          )}
        </Loaded>
      </Section>
    </>
  );
}

function FindingRow({
  finding: { page, severity, message },
  isFixed,
}: {
  finding: Finding;
  isFixed?: boolean;
}) {
  const badge = isFixed ? (
    <Badge tone="good">Fixed</Badge>
  ) : (
    <Badge tone={severity === "error" ? "bad" : "warn"}>{words(severity)}</Badge>
  );
  return <Row title={page} badge={badge} text={message} />;
}
