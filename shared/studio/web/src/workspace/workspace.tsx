import { useChat } from "@ai-sdk/react";
import { generateId } from "ai";
import { MessageSquareText, PanelsTopLeft } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useApi } from "../api/client";
import type { Project, Site, Thread, User } from "../api/types";
import { ChatPane } from "../chat/chat";
import { Conversation, isDisconnection, receiptOf } from "../chat/conversation";
import type { Aim } from "../preview/messages";
import { href, useRoute } from "../route";
import { Logo } from "../ui/logo";
import { Loaded } from "../ui/states";
import { AccountMenu } from "./account-menu";
import { type Desk, DeskContext } from "./context";
import { Notices } from "./notices";
import { Panels } from "./panels";
import { Publish } from "./publish";
import { ThreadMenu } from "./thread-menu";

const SITE_REFRESH_MS = 60_000;

export function Workspace({ id, user }: { id: string; user: User }) {
  const { thread } = useRoute();
  const api = `/v1/projects/${encodeURIComponent(id)}`;
  const project = useApi<Project>(api);
  if (project.data && thread) return <OpenProject {...{ api, user, thread }} project={project.data} />;
  return (
    <main>
      <header className="bar">
        <Logo />
      </header>
      <Loaded from={project}>{() => <ToLatestThread api={api} project={id} />}</Loaded>
    </main>
  );
}

function ToLatestThread({ api, project }: { api: string; project: string }) {
  const threads = useApi<Thread[]>(`${api}/threads`);
  const latest = threads.data && (threads.data.find(({ kind }) => kind !== "automations")?.id ?? null);
  useEffect(() => {
    if (latest !== undefined) location.replace(href({ project, thread: latest ?? generateId() }));
  }, [project, latest]);
  return <Loaded from={threads}>{() => null}</Loaded>;
}

function OpenProject({
  api,
  project,
  user,
  thread,
}: {
  api: string;
  project: Project;
  user: User;
  thread: string;
}) {
  const conversation = useMemo(() => new Conversation(api, thread), [api, thread]);
  const { messages, error } = useChat({ chat: conversation.chat, throttle: 40 });
  const site = useApi<Site>(`${api}/site`, { refreshInterval: SITE_REFRESH_MS }).data;
  const [aim, setAim] = useState<Aim>();
  // A phone shows one side at a time.
  const [side, setSide] = useState<"chat" | "site">("chat");
  const isUnanswered = messages.length > 0 && !receiptOf(messages.at(-1));

  useEffect(() => {
    function focusMessage(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      document.getElementById("message")?.focus();
    }
    addEventListener("keydown", focusMessage);
    return () => removeEventListener("keydown", focusMessage);
  }, []);

  const desk: Desk = {
    user,
    project,
    api,
    site,
    conversation,
    messages,
    aim,
    busy: isUnanswered && (!error || isDisconnection(error)),
    runTool(label, tool, input) {
      setSide("chat");
      void conversation.runTool(label, tool, input);
    },
    setAim(next) {
      setSide("chat");
      setAim(next);
    },
    linkTo: (panel) => href({ project: project.id, thread, panel }),
  };

  return (
    <DeskContext value={desk}>
      <title>{`${project.name} · Shopwright`}</title>
      <div className="workspace" data-side={side}>
        <header className="bar">
          <Logo />
          <h1 className="clip" dir="auto">
            {project.name}
          </h1>
          <ThreadMenu />
          <span className="grow" />
          <Publish />
          <AccountMenu user={user} />
        </header>
        <main>
          <ChatPane key={thread} error={error} />
          <div className="site">
            <Panels>
              <Notices />
            </Panels>
          </div>
        </main>
        <nav className="sides" aria-label="View">
          <button aria-pressed={side === "chat"} onClick={() => setSide("chat")}>
            <MessageSquareText /> Chat
          </button>
          <button aria-pressed={side === "site"} onClick={() => setSide("site")}>
            <PanelsTopLeft /> Site {site?.outage && <i className="dot" title="The site is down" />}
          </button>
        </nav>
      </div>
    </DeskContext>
  );
}
