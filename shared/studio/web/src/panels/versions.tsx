import { History } from "lucide-react";
import { useState } from "react";
import { useApi } from "../api/client";
import type { Version } from "../api/types";
import { moment, short } from "../format";
import { Row, Section } from "../ui/layout";
import { Ask } from "../ui/overlays";
import { Badge, Empty, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";
import { Changes } from "./changes";

const PAGE = 50;

export function Versions() {
  const { api, site, busy, runTool } = useDesk();
  const [limit, setLimit] = useState(PAGE);
  const [shown, show] = useState<string>();
  const restore = (label: string, action: string, version: string) =>
    runTool(`${label} ${short(version)}`, "restore_version", { action, version });
  return (
    <Section
      title="Versions"
      text="Each saved change is one version. Going back makes a new one, so nothing is lost."
    >
      <Loaded from={useApi<Version[]>(`${api}/versions?limit=${limit}`, { keepPreviousData: true })}>
        {(versions) =>
          versions.length === 0 ? (
            <Empty
              icon={History}
              title="No versions yet"
              text="The first appears when a change has passed its checks."
            />
          ) : (
            <>
              <ul className="rows">
                {versions.map(({ commit, subject, author, at, receipt }, index) => (
                  <Row
                    key={commit}
                    title={subject}
                    badge={commit === site?.live?.commit && <Badge tone="good">Live</Badge>}
                    text={[short(commit), moment(at), !receipt && `pushed by ${author}`]
                      .filter(Boolean)
                      .join(" · ")}
                  >
                    <button className="quiet" onClick={() => show(commit)}>
                      See changes
                    </button>
                    {index === 0 ? (
                      <button disabled={busy} onClick={() => restore("Undo", "undo", commit)}>
                        Undo
                      </button>
                    ) : (
                      <Ask
                        button="Return here"
                        title="Return to this version"
                        action="Return to it"
                        disabled={busy}
                        onSubmit={() => restore("Return to", "return_to", commit)}
                      >
                        <p>
                          The site goes back to how it was after “{subject}”. Products, orders and changes to
                          the database stay.
                        </p>
                      </Ask>
                    )}
                  </Row>
                ))}
              </ul>
              {versions.length === limit && (
                <button onClick={() => setLimit(limit + PAGE)}>Show older versions</button>
              )}
            </>
          )
        }
      </Loaded>
      {shown && <Changes commit={shown} onClose={() => show(undefined)} />}
    </Section>
  );
}
