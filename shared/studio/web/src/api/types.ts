// The parts of /openapi.json that the studio reads.
import type { UIMessage } from "ai";

export type Problem = { code: string; message: string; hint: string };
export type Server = { local: boolean; oidc: boolean; open_signup: boolean };
export type User = { name: string; operator: boolean };
export type Project = { id: string; name: string; repo: string };
export type Members = { owner: string; collaborators: string[] };

export type Mode = "ask" | "plan" | "build" | "agent";
export type Tier = "simple" | "medium" | "complex";
export type Models = { tiers: Record<Tier, string> | null; problem: Problem | null };

export type Status =
  "running" | "answered" | "committed" | "rejected" | "needs_input" | "refused" | "cancelled" | "failed";

export type Check = {
  name: "rules" | "build" | "types" | "render";
  status: "running" | "passed" | "failed" | "skipped";
  ms: number;
  errors: string[];
  note?: string;
};

export type Card =
  | { kind: "clarification"; questions: { question: string; options: string[] }[] }
  | { kind: "plan"; title: string; plan: string }
  | { kind: "automation"; name: string; schedule: string; time_zone: string; message: string }
  | {
      kind: "approval";
      title: string;
      reasons: string[];
      sql: string | null;
      rows: { table: string; count: number }[];
    };
export type CardState = "open" | "accepted" | "dismissed";

export type Usage = { input: number; cached: number; output: number };

export type Receipt = {
  run: string;
  status: Status;
  mode: Mode;
  tier: Tier;
  turns: number;
  text: string;
  commit: string | null;
  files: { path: string; change: "added" | "modified" | "deleted" }[];
  migrations: string[];
  actions: string[];
  checks: Check[];
  error?: Problem;
  deploy?: Deployment;
  usage: Usage;
  cost_micros: number;
  charged_micros: number;
  result?: unknown;
};

export type Message = UIMessage<
  { card?: { state: CardState } },
  { check: Check; notice: { text: string }; card: Card; receipt: Receipt; continue: { run: string } },
  Record<string, { input: unknown; output: { summary: string; detail: unknown } }>
>;

export type Thread = { id: string; kind: "code" | "automations" | null; title: string; updated_at: number };
export type ThreadPage = { thread: Thread; goal: string | null; messages: Message[]; earlier: string | null };

export type Version = {
  commit: string;
  subject: string;
  author: string;
  at: number;
  receipt: Receipt | null;
  diff?: { path: string; patch: string | null }[];
};

export type Report = {
  report: "sales" | "orders" | "top_products" | "coupons" | "bookings" | "low_stock";
  currency: string;
  decimals: number;
  rows: { label: string; count: number; amount_minor: number | null }[];
  orders: number;
  revenue_minor: number;
  is_test: boolean;
  in_other_currencies: number;
};

export type Import = {
  products: { name: string; images: string[] }[];
  problems: { sheet?: string; line: number; message: string }[];
  notes: string[];
  run: string | null;
};

export type Statement = {
  month: string;
  account: { balance_micros: number; reserved_micros: number } | null;
  grants: { id: string; micros: number; at: number }[];
  runs: {
    run: string;
    user: string;
    project: string;
    at: number;
    settled: { status: Status; usage: Usage; charged_micros: number } | null;
  }[];
  usage: Usage;
  charged_micros: number;
};

export type Served = { commit: string; url: string; at: number };
export type Finding = { severity: "error" | "warning"; page: string; fault: string; message: string };

export type Site = {
  host: "embedded" | "netlify" | null;
  netlify_url: string | null;
  live: Served | null;
  preview: Served | null;
  head: string | null;
  unpublished: boolean;
  launched: boolean;
  commits_publish: boolean;
  domain: {
    name: string;
    status: "waiting_for_dns" | "waiting_for_certificate" | "active" | "failed";
    records: { type: string; name: string; value: string }[];
    message: string;
  } | null;
  stripe: "test" | "live" | null;
  webhook: string | null;
  outage: { since: number; message: string } | null;
  scan: { at: number; report: { pages: number; fixed: Finding[]; remaining: Finding[] } } | null;
};

export type Deployment = {
  status: "live" | "preview" | "behind_login" | "rolled_back" | "unhealthy" | "failed";
  commit: string | null;
  url: string | null;
  message: string;
};

export type ChecklistItem = { item: string; done: boolean; advice: string };
export type SiteAlert = { kind: "outage" | "recovered" | "automation_paused"; at: number; message: string };

export type Automation = {
  id: string;
  name: string;
  schedule: string;
  time_zone: string;
  message: string;
  next_due: string | null;
  paused_because: string | null;
};
export type Firing = { due: string; status: Status; text: string };
