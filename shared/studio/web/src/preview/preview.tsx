import { Hammer, MonitorPlay, Store } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { ApiError, refresh, runToEnd, useApi } from "../api/client";
import type { Site } from "../api/types";
import { receiptOf } from "../chat/conversation";
import { SiteFields, makeSite } from "../start/site-form";
import { useAttempt } from "../ui/forms";
import { Ask } from "../ui/overlays";
import { Alert, Empty, Loaded, Spinner } from "../ui/states";
import { useDesk } from "../workspace/context";
import { Frame } from "./frame";

export function Preview() {
  const { api } = useDesk();
  return (
    <Loaded from={useApi<Site>(`${api}/site`)}>
      {(site) => (site.head ? <Built site={site} /> : <Unbuilt />)}
    </Loaded>
  );
}

function Unbuilt() {
  const { project, busy, conversation } = useDesk();
  if (busy)
    return (
      <Empty
        icon={Hammer}
        title="Your site is on its way"
        text="It appears here once it has passed its checks."
      />
    );
  return (
    <Empty
      icon={Store}
      title="No site yet"
      text="Describe it in the chat, or start from a short form, which needs no model."
    >
      <Ask
        button="Start from a form"
        title={`Make ${project.name}`}
        action="Make my site"
        onSubmit={(values) => void makeSite(conversation, project.name, values)}
      >
        <SiteFields />
      </Ask>
    </Empty>
  );
}

function Built({ site: { host, head, preview } }: { site: Site }) {
  const { api, messages, linkTo } = useDesk();
  const { busy, problem, attempt } = useAttempt();
  const build = () =>
    attempt(async () => {
      const { error, deploy, text } = await runToEnd(`${api}/tools/deploy_site`, { preview: true });
      await refresh();
      if (error) throw new ApiError(error);
      if (!deploy?.url) throw new ApiError({ code: "no_preview", message: text, hint: "" });
    });

  // A preview on this machine costs nothing, and then follows each commit by itself. One at Netlify is asked for.
  const isDue = host === "embedded" && !preview;
  const start = useEffectEvent(build);
  useEffect(() => {
    if (isDue) void start();
  }, [isDue]);

  const button = (label: string) => (
    <button disabled={busy} onClick={build}>
      {busy && <Spinner />} {label}
    </button>
  );
  if (preview) {
    const lastChange = messages.findLast((message) => receiptOf(message)?.status === "committed");
    const changesData = receiptOf(lastChange)?.commit === null;
    return (
      <Frame preview={preview} edition={`${preview.commit} ${changesData && lastChange?.id}`}>
        <Alert problem={problem} />
        {preview.commit !== head && (
          <div className="note">
            <p>This preview does not have your latest changes.</p>
            {button("Update the preview")}
          </div>
        )}
      </Frame>
    );
  }
  if (!host) {
    return (
      <Empty
        icon={MonitorPlay}
        title="Previews need a host"
        text="Connect Netlify, and previews are built there at addresses of their own."
      >
        <a className="button" href={linkTo("connections")}>
          Open connections
        </a>
      </Empty>
    );
  }
  return (
    <Empty
      icon={MonitorPlay}
      title={busy ? "Starting the preview" : "No preview yet"}
      text="A preview publishes nothing, and takes no real payments."
    >
      <Alert problem={problem} />
      {busy ? <Spinner /> : button("Build a preview")}
    </Empty>
  );
}
