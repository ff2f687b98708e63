import { CalendarClock, CircleHelp, ListChecks, type LucideIcon, ShieldAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Card, CardState } from "../api/types";
import { count } from "../format";
import { useAttempt } from "../ui/forms";
import { Inline, Markdown } from "../ui/markdown";
import { Alert, Badge } from "../ui/states";
import { useDesk } from "../workspace/context";

type Props<K = Card["kind"]> = { run: string; card: Extract<Card, { kind: K }>; state?: CardState };

export function CardView({ card, ...props }: Props) {
  switch (card.kind) {
    case "clarification":
      return <Questions card={card} {...props} />;
    case "plan":
      return (
        <Frame {...props} icon={ListChecks} title={card.title} action="Build this plan">
          <Markdown text={card.plan} />
        </Frame>
      );
    case "automation":
      return (
        <Frame {...props} icon={CalendarClock} title={card.name} action="Turn it on">
          <blockquote dir="auto">{card.message}</blockquote>
          <p className="faint">
            On the schedule <code>{card.schedule}</code>, {card.time_zone}. You pay for each run.
          </p>
        </Frame>
      );
    case "approval":
      return (
        <Frame {...props} icon={ShieldAlert} title={card.title} action="Approve" isRisky>
          {card.reasons.map((reason) => (
            <p key={reason}>
              <Inline text={reason} />
            </p>
          ))}
          {card.rows.map(({ table, count: rows }) => (
            <p key={table}>
              <strong>{count(rows, "row")}</strong> at stake in <code>{table}</code>
            </p>
          ))}
          {card.sql && <pre>{card.sql}</pre>}
        </Frame>
      );
  }
}

function Questions({ card: { questions }, ...props }: Props<"clarification">) {
  const [answers, setAnswers] = useState(questions.map(() => ""));
  const summary = answers.map((answer) => answer.trim() || "You choose.").join("\n");
  return (
    <Frame
      {...props}
      icon={CircleHelp}
      title="A few details first"
      action="Continue"
      answers={answers}
      summary={summary}
    >
      {questions.map(({ question, options }, index) => (
        <fieldset key={index} disabled={(props.state ?? "open") !== "open"}>
          <legend dir="auto">{question}</legend>
          {options.map((option) => (
            <button
              key={option}
              className="chip"
              aria-pressed={answers[index] === option}
              onClick={() => setAnswers(answers.with(index, option))}
            >
              {option}
            </button>
          ))}
          <input
            aria-label={question}
            placeholder="Your answer, or leave it to Shopwright"
            dir="auto"
            value={answers[index]}
            onChange={(event) => setAnswers(answers.with(index, event.target.value))}
          />
        </fieldset>
      ))}
    </Frame>
  );
}

type FrameProps = Omit<Props, "card"> & {
  icon: LucideIcon;
  title: string;
  action: string;
  isRisky?: boolean;
  answers?: string[];
  /** What accepting shows in the chat, if not the action. */
  summary?: string;
  children: ReactNode;
};

function Frame({
  run,
  state = "open",
  icon: Icon,
  title,
  action,
  isRisky,
  answers,
  summary,
  children,
}: FrameProps) {
  const { conversation, busy } = useDesk();
  const { problem, attempt } = useAttempt();
  return (
    <section className={isRisky ? "card risky" : "card"} aria-label={title}>
      <header>
        <Icon />
        <h3 dir="auto">{title}</h3>
        {state !== "open" && <Badge>{state === "accepted" ? "Accepted" : "Dismissed"}</Badge>}
      </header>
      {children}
      <Alert problem={problem} />
      {state === "open" && (
        <div className="actions">
          <button
            className={isRisky ? "danger" : "primary"}
            disabled={busy}
            onClick={() => conversation.accept(run, summary ?? action, answers)}
          >
            {action}
          </button>
          <button className="quiet" onClick={() => attempt(() => conversation.dismiss(run))}>
            Dismiss
          </button>
        </div>
      )}
    </section>
  );
}
