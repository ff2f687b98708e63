import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { SWRResponse } from "swr";
import { problemOf } from "../api/client";
import type { Problem } from "../api/types";
import { Inline } from "./markdown";

export const Spinner = () => <LoaderCircle className="spin" />;

export function Alert({ problem, children }: { problem: Problem | null | undefined; children?: ReactNode }) {
  if (!problem) return null;
  return (
    <div className="note bad" role="alert">
      <CircleAlert />
      <p>
        <strong>
          <Inline text={problem.message} />
        </strong>{" "}
        <Inline text={problem.hint} />
      </p>
      {children}
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; text: ReactNode; children?: ReactNode }) {
  return (
    <div className="empty">
      <span className="tile">
        <props.icon />
      </span>
      <h3>{props.title}</h3>
      <p>{props.text}</p>
      {props.children}
    </div>
  );
}

/** Shows what a route gave, or that it is on its way, or why it is not. */
export function Loaded<T>(props: { from: SWRResponse<T, unknown>; children: (data: T) => ReactNode }) {
  const { data, error, mutate } = props.from;
  if (data !== undefined) return props.children(data);
  if (!error) {
    return (
      <output className="loading" aria-label="Loading">
        <Spinner />
      </output>
    );
  }
  return (
    <div className="loading">
      <Alert problem={problemOf(error)}>
        <button onClick={() => mutate()}>Try again</button>
      </Alert>
    </div>
  );
}

export type Tone = "good" | "warn" | "bad" | "plain";

export const Badge = ({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
);
