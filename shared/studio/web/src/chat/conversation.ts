import { Chat } from "@ai-sdk/react";
import { DefaultChatTransport } from "ai";
import { ApiError, get, problemOf, refresh, request, send } from "../api/client";
import type { CardState, Message, Mode, ThreadPage, Tier } from "../api/types";
import { begunHere, forget, remember, sayBack } from "./presence";

export type Draft = { id: string; parts: Message["parts"]; mode?: Mode; tier?: Tier };

/** A request other than a message that is answered with a run's stream. */
type Errand = { path: string; body: object };

export const receiptOf = (message: Message | undefined) =>
  message?.parts.find((part) => part.type === "data-receipt")?.data;

/** The server has not refused: the stream broke, and the run goes on without it. */
export const isDisconnection = (error: unknown) =>
  error instanceof TypeError || ["unreachable", "http"].includes(problemOf(error).code);

const userMessage = (id: string, text: string): Message => ({
  id,
  role: "user",
  parts: [{ type: "text", text }],
});

/** One thread: the AI SDK's chat, with its history from the server and every run followed to its receipt. */
export class Conversation {
  readonly chat: Chat<Message>;
  readonly path: string;
  readonly #api: string;
  #run: string | undefined;
  #label: string | undefined;
  #wantsStop = false;
  #isClosed = false;

  constructor(api: string, thread: string) {
    this.#api = api;
    this.path = `${api}/threads/${encodeURIComponent(thread)}`;
    const transport = new DefaultChatTransport<Message>({
      fetch: (url, init) => this.#fetch(url, init),
      prepareSendMessagesRequest: ({ id, messages, body, requestMetadata }) => {
        const errand = requestMetadata as Errand | undefined;
        if (errand) return { api: errand.path, body: errand.body };
        return { api: `${api}/chat`, body: { ...body, id, messages: messages.slice(-1) } };
      },
      prepareReconnectToStreamRequest: () => ({ api: `/v1/runs/${this.#run}/stream` }),
    });
    this.chat = new Chat({ id: thread, transport });
  }

  /** Gives null for a thread that has no message yet. */
  readonly read = (query = "") =>
    get<ThreadPage>(this.path + query).catch((error) => {
      if (problemOf(error).code !== "no_such_thread") throw error;
      return null;
    });

  /** Shows the latest messages, and joins what is still running. Gives the cursor of older ones. */
  async open() {
    const page = await this.read();
    this.chat.messages = page?.messages ?? [];
    const last = this.chat.lastMessage;
    const begun = begunHere.get().filter(({ thread }) => thread === this.chat.id);
    const errand = begun.findLast(
      ({ run, label }) => label && !this.chat.messages.some(({ id }) => id === run),
    );
    begun
      .filter((other) => other !== errand && last?.id !== `${other.run}-request`)
      .forEach(({ run }) => forget(run));
    if (last?.role === "user") void this.#rejoin(last.id.replace(/-request$/, ""));
    else if (errand?.label) void this.watch(errand.label, errand.run);
    return page?.earlier;
  }

  async showEarlier(before: string) {
    const page = await this.read(`?${new URLSearchParams({ before })}`);
    this.chat.messages = [...(page?.messages ?? []), ...this.chat.messages];
    return page?.earlier;
  }

  /** Leaves the stream. Its run goes on. */
  close() {
    this.#isClosed = true;
    void this.chat.stop();
  }

  /** Each of these resolves when its run has ended, or to false if none began. */
  say({ id, parts, mode, tier }: Draft) {
    return this.#begin({ id, role: "user", parts }, { body: { mode, tier } });
  }

  runTool(label: string, tool: string, input: object = {}) {
    return this.#sendErrand(label, { path: `${this.#api}/tools/${tool}`, body: input });
  }

  async accept(card: string, label: string, answers?: string[]) {
    this.#markCard(card, "accepted");
    const began = await this.#sendErrand(label, { path: `/v1/runs/${card}/accept`, body: { answers } });
    if (began) forget(card);
    else this.#markCard(card, "open");
  }

  async dismiss(card: string) {
    await send("POST", `/v1/runs/${card}/dismiss`);
    this.#markCard(card, "dismissed");
    forget(card);
  }

  /** Shows a run that some other request began. */
  watch(label: string, run: string) {
    remember({ run, thread: this.chat.id, label });
    this.chat.messages = [...this.chat.messages, userMessage(`${run}-request`, label)];
    return this.#rejoin(run);
  }

  /** The stream stays open, since only the receipt says whether the run stopped in time. */
  async stop() {
    this.#wantsStop = !this.#run;
    if (this.#run) await send("POST", `/v1/runs/${this.#run}/cancel`);
  }

  #sendErrand(label: string, errand: Errand) {
    return this.#begin(userMessage(this.chat.generateId(), label), { metadata: errand }, label);
  }

  async #begin(message: Message, options: { body?: object; metadata?: Errand }, label?: string) {
    [this.#run, this.#label, this.#wantsStop] = [undefined, label, false];
    await this.chat.sendMessage(message, options);
    if (!this.#run) {
      this.chat.messages = this.chat.messages.filter(({ id }) => id !== message.id);
      return false;
    }
    await this.#follow(this.#run);
    return true;
  }

  async #fetch(url: RequestInfo | URL, init?: RequestInit) {
    const response = await request(url, init);
    const run = response.headers.get("x-run-id");
    if (run && init?.method === "POST") {
      this.#run = run;
      remember({ run, thread: this.chat.id, label: this.#label });
      if (this.#wantsStop) await this.stop();
    }
    return response;
  }

  #rejoin(run: string) {
    this.#run = run;
    sayBack(run);
    return this.#follow(run);
  }

  /** A stream ends early on a lost connection, and when a Lambda's time is up. */
  async #follow(run: string) {
    const receipt = () => receiptOf(this.chat.messages.findLast(({ id }) => id === run));
    for (let pause = 0; !receipt(); pause = Math.min(pause * 2 + 250, 5000)) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (this.#isClosed) return;
      await this.chat.resumeStream();
      if (this.chat.error instanceof ApiError && !isDisconnection(this.chat.error)) break;
    }
    // A card that no thread holds would otherwise be lost to a reload.
    if (receipt()?.status !== "needs_input") forget(run);
    await refresh();
  }

  #markCard(card: string, state: CardState) {
    const mark = (message: Message) =>
      message.id === card ? { ...message, metadata: { card: { state } } } : message;
    this.chat.messages = this.chat.messages.map(mark);
  }
}

/** What the start page wants done as soon as a new thread is open. `restore` hands back a refused message. */
export const openingMoves = new Map<
  string,
  (conversation: Conversation, restore: (text: string) => void) => unknown
>();
