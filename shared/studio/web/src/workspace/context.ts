import { createContext, use } from "react";
import type { Message, Project, Site, User } from "../api/types";
import type { Conversation } from "../chat/conversation";
import type { Aim } from "../preview/messages";

export type Desk = {
  user: User;
  project: Project;
  /** The path of the project's routes. */
  api: string;
  site: Site | undefined;
  conversation: Conversation;
  messages: Message[];
  /** A run is under way in this thread. */
  busy: boolean;
  /** Runs a tool, with its progress in the chat under this label. */
  runTool: (label: string, tool: string, input?: object) => void;
  /** What the next message is about. */
  aim: Aim | undefined;
  setAim: (aim: Aim | undefined) => void;
  linkTo: (panel: string) => string;
};

export const DeskContext = createContext<Desk | null>(null);

export const useDesk = () => use(DeskContext)!;
