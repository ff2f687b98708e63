import { MessageSquareText } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { problemOf, useApi } from "../api/client";
import type { Models } from "../api/types";
import { useAttempt } from "../ui/forms";
import { Alert, Empty, Spinner } from "../ui/states";
import { useDesk } from "../workspace/context";
import { Answer } from "./answer";
import { Composer } from "./composer";
import { isDisconnection, openingMoves } from "./conversation";
import { Request } from "./request";

const FIRST_IDEAS = [
  "A shop for my handmade candles, calm and warm",
  "Plan a booking site for my yoga classes",
];
const LATER_IDEAS = ["Add an FAQ to the home page", "Make the colours warmer", "How were sales this month?"];

export function ChatPane({ error }: { error: Error | undefined }) {
  const { conversation, messages, busy, site, api } = useDesk();
  const { busy: isReading, problem, attempt } = useAttempt();
  const [history, setHistory] = useState<{ earlier?: string | null }>();
  const [text, setText] = useState("");
  const models = useApi<Models>("/v1/models").data;

  useEffect(() => {
    void attempt(async () => {
      setHistory({ earlier: await conversation.open() });
      openingMoves.get(conversation.chat.id)?.(conversation, setText);
      openingMoves.delete(conversation.chat.id);
    });
    return () => conversation.close();
  }, [attempt, conversation]);

  // The list runs from the bottom up, so 0 is its end. It follows an answer from there by itself.
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (busy) scroller.current?.scrollTo({ top: 0 });
  }, [busy]);

  const earlier = history?.earlier;
  const showEarlier = (before: string) =>
    attempt(async () => setHistory({ earlier: await conversation.showEarlier(before) }));
  const isReconnecting = busy && error !== undefined && isDisconnection(error);

  return (
    <section className="chat" aria-label="Chat">
      <div ref={scroller} className="scroller">
        <div className="messages" role="log" aria-busy={busy}>
          {earlier && (
            <button className="quiet" disabled={isReading} onClick={() => showEarlier(earlier)}>
              Show earlier messages
            </button>
          )}
          {history && messages.length === 0 && (
            <Empty
              icon={MessageSquareText}
              title={site?.head ? "What should change?" : "What shall we make?"}
              text="Say it in your own words. Each change is built and checked before it is saved, and nothing is public until you publish."
            >
              {(site?.head ? LATER_IDEAS : FIRST_IDEAS).map((idea) => (
                <button key={idea} className="chip" onClick={() => setText(idea)}>
                  {idea}
                </button>
              ))}
            </Empty>
          )}
          {messages.map((message) =>
            message.role === "user" ? (
              <Request key={message.id} message={message} api={api} />
            ) : (
              <Answer key={message.id} message={message} />
            ),
          )}
          {busy && (
            <p className="working">
              <Spinner /> {isReconnecting ? "The connection was lost. Reconnecting…" : "Working…"}
            </p>
          )}
        </div>
      </div>
      <footer>
        <Alert problem={problem ?? (error && !isReconnecting ? problemOf(error) : models?.problem)} />
        <Composer text={text} setText={setText} isReady={history !== undefined} models={models} />
      </footer>
    </section>
  );
}
