import { type DynamicToolUIPart, type ToolUIPart, getToolName } from "ai";
import { Check as Tick, Minus, X } from "lucide-react";
import type { Check } from "../api/types";
import { duration, words } from "../format";
import { Spinner } from "../ui/states";

const MARKS = { running: <Spinner />, passed: <Tick />, failed: <X />, skipped: <Minus /> };
const CHECKS = { rules: "Rules", build: "Build", types: "Types", render: "Pages" };

export function ToolStep({ part, isOver }: { part: ToolUIPart | DynamicToolUIPart; isOver: boolean }) {
  const { path } = (part.input ?? {}) as { path?: unknown };
  const { summary } = (part.output ?? {}) as { summary?: string };
  const unfinished = isOver ? "skipped" : "running";
  const status = part.state === "output-error" ? "failed" : part.output ? "passed" : unfinished;
  return (
    <details className={`tool ${status}`}>
      <summary className="step">
        {MARKS[status]}
        <span className="clip">
          {summary || `${words(getToolName(part))} ${typeof path === "string" ? path : ""}`}
        </span>
        <span className="unseen">{status}</span>
      </summary>
      <pre>
        {part.errorText && `${part.errorText}\n\n`}
        {getToolName(part)} {JSON.stringify(part.input, null, 2)}
      </pre>
    </details>
  );
}

export function Checks({ checks }: { checks: Check[] }) {
  if (checks.length === 0) return null;
  const errors = checks.flatMap((check) => check.errors);
  return (
    <div className="gate">
      <ul aria-label="Checks">
        {checks.map(({ name, status, ms, note }) => (
          <li key={name} className={status} title={note}>
            {MARKS[status]} {CHECKS[name]} <span className="unseen">{status}</span>
            {ms >= 100 && <small>{duration(ms)}</small>}
          </li>
        ))}
      </ul>
      {checks.map(
        ({ name, status, note }) =>
          status === "skipped" && (
            <small key={name}>
              {CHECKS[name]} skipped: {note}
            </small>
          ),
      )}
      {errors.length > 0 && (
        <details>
          <summary>Show the errors</summary>
          <pre>{errors.join("\n")}</pre>
        </details>
      )}
    </div>
  );
}
