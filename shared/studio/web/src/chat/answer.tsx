import { isToolUIPart } from "ai";
import { Info } from "lucide-react";
import { memo } from "react";
import type { Message } from "../api/types";
import { Markdown } from "../ui/markdown";
import { CardView } from "./cards";
import { receiptOf } from "./conversation";
import { ReceiptView } from "./receipt";
import { Checks, ToolStep } from "./steps";

export const Answer = memo(function Answer({ message }: { message: Message }) {
  const receipt = receiptOf(message);
  const checks = message.parts.flatMap((part) => (part.type === "data-check" ? part.data : []));

  function view(part: Message["parts"][number], key: number) {
    if (isToolUIPart(part)) return <ToolStep key={key} part={part} isOver={receipt !== undefined} />;
    switch (part.type) {
      case "text":
        return <Markdown key={key} text={part.text} />;
      case "data-notice":
        return (
          <p key={key} className="step">
            <Info /> {part.data.text}
          </p>
        );
      case "data-card":
        return <CardView key={key} run={message.id} card={part.data} state={message.metadata?.card?.state} />;
      default:
        return null;
    }
  }

  return (
    <article className="answer">
      {message.parts.map(view)}
      {receipt ? <ReceiptView receipt={receipt} /> : <Checks checks={checks} />}
    </article>
  );
});
