import { ArrowUpRight, Rocket } from "lucide-react";
import { useState } from "react";
import { useApi } from "../api/client";
import type { ChecklistItem, Site, Version } from "../api/types";
import { count, moment } from "../format";
import { Checklist } from "../panels/checklist";
import { Form } from "../ui/forms";
import { Row } from "../ui/layout";
import { Outside } from "../ui/markdown";
import { Dialog } from "../ui/overlays";
import { Loaded } from "../ui/states";
import { useDesk } from "./context";

export function Publish() {
  const { api, site, busy } = useDesk();
  const [isOpen, setOpen] = useState(false);
  const versions = useApi<Version[]>(site?.head ? `${api}/versions` : null).data ?? [];
  if (!site?.head) return null;

  const live = versions.findIndex(({ commit }) => commit === site.live?.commit);
  const unpublished = live < 0 ? versions : versions.slice(0, live);
  const standing = live < 0 ? "Unpublished changes" : count(live, "unpublished change");
  return (
    <>
      <span className="faint wide-only">
        {!site.live ? "Not published yet" : site.unpublished ? standing : "Up to date"}
      </span>
      {site.live && (
        <Outside href={site.live.url} className="button wide-only">
          Live site <ArrowUpRight />
        </Outside>
      )}
      <button className="brand" disabled={busy} onClick={() => setOpen(true)}>
        <Rocket /> Publish
      </button>
      {isOpen && (
        <Dialog
          title={site.live ? "Publish your changes" : "Publish your site"}
          onClose={() => setOpen(false)}
        >
          {site.live && (site.launched || site.host === "embedded") ? (
            <Again versions={unpublished} onDone={() => setOpen(false)} />
          ) : (
            <First site={site} onDone={() => setOpen(false)} />
          )}
        </Dialog>
      )}
    </>
  );
}

function First({ site, onDone }: { site: Site; onDone: () => void }) {
  const { api, runTool } = useDesk();
  return (
    <Loaded from={useApi<ChecklistItem[]>(`${api}/checklist`)}>
      {(items) => {
        const anyway = items.some(({ done }) => !done);
        function publish() {
          runTool("Publish the site", "deploy_site", { anyway });
          onDone();
        }
        return (
          <Form action={anyway ? "Publish anyway" : "Publish now"} onSubmit={publish}>
            <Checklist items={items} />
            {site.host === "embedded" && (
              <p className="faint">
                It will be served on this machine only. Connect Supabase and Netlify to put it on the
                internet.
              </p>
            )}
          </Form>
        );
      }}
    </Loaded>
  );
}

function Again({ versions, onDone }: { versions: Version[]; onDone: () => void }) {
  const { runTool } = useDesk();
  function publish() {
    runTool("Publish the site", "deploy_site");
    onDone();
  }
  return (
    <Form action="Publish now" onSubmit={publish}>
      {versions.length === 0 ? (
        <p className="faint">
          The latest version is live. Publishing builds it again, with the keys and secrets as they are now.
        </p>
      ) : (
        <ul className="rows">
          {versions.map(({ commit, subject, at }) => (
            <Row key={commit} title={subject} text={moment(at)} />
          ))}
        </ul>
      )}
    </Form>
  );
}
