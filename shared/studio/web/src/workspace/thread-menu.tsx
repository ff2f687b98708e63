import { generateId } from "ai";
import { CalendarClock, ChevronDown, History, MessageSquareText, SquarePen } from "lucide-react";
import { useApi } from "../api/client";
import type { Thread } from "../api/types";
import { go, href, useRoute } from "../route";
import { IconButton } from "../ui/forms";
import { Menu } from "../ui/overlays";
import { useDesk } from "./context";

export function ThreadMenu() {
  const { api } = useDesk();
  const route = useRoute();
  const threads = useApi<Thread[]>(`${api}/threads`).data ?? [];
  const button = (
    <>
      <History /> <ChevronDown />
    </>
  );
  return (
    <>
      <Menu label="Chats" button={button}>
        {threads.length === 0 && <p className="faint">Your chats will be listed here.</p>}
        {threads.map(({ id, kind, title }) => (
          <a key={id} href={href({ ...route, thread: id })} aria-current={id === route.thread}>
            {kind === "automations" ? <CalendarClock /> : <MessageSquareText />}
            <bdi className="clip">{title}</bdi>
          </a>
        ))}
      </Menu>
      <IconButton icon={SquarePen} label="New chat" onClick={() => go({ ...route, thread: generateId() })} />
    </>
  );
}
