// A stand-in for the part of Stripe that the shop uses, typed by the `stripe` package.

import { createHmac, randomUUID } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { after } from "node:test";
import { text } from "node:stream/consumers";
import type Stripe from "stripe";
import { listen } from "./servers.ts";

export type Session = Pick<
  Stripe.Checkout.Session,
  | "id"
  | "object"
  | "status"
  | "payment_status"
  | "payment_intent"
  | "client_reference_id"
  | "amount_total"
  | "currency"
  | "url"
  | "success_url"
  | "cancel_url"
>;

const KEYS = { test: "sk_test_standin", live: "sk_live_standin" };
const WEBHOOK_SECRET = "whsec_standin";

const SESSION_PARAMETERS: (keyof Stripe.Checkout.SessionCreateParams)[] = [
  "mode",
  "line_items",
  "customer_email",
  "client_reference_id",
  "metadata",
  "payment_intent_data",
  "expires_at",
  "success_url",
  "cancel_url",
];

export async function startStripe(mode: keyof typeof KEYS) {
  const secretKey = KEYS[mode];
  const sessions: Session[] = [];
  const refunds: Pick<Stripe.Refund, "amount" | "payment_intent" | "status">[] = [];
  const webhooks: Pick<Stripe.WebhookEndpointCreateParams, "url">[] = [];
  const answered = new Map<unknown, object>();

  const server = createServer(async (request, response) => {
    const [, pageOf] = request.url?.match(/^\/pay\/(.+)/) ?? [];
    if (pageOf) return response.setHeader("content-type", "text/html").end("<h1>Pay</h1>");
    try {
      const key = request.headers["idempotency-key"];
      const answer = answered.get(key) ?? call(request, new URLSearchParams(await text(request)));
      if (key) answered.set(key, answer);
      response.end(JSON.stringify(answer));
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { type: "invalid_request_error", message: String(error) } }));
    }
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  after(() => server.close().closeAllConnections());

  function call(request: IncomingMessage, form: URLSearchParams): object {
    check(request.headers.authorization === `Bearer ${secretKey}`, "Invalid API key");
    if (request.url === "/v1/webhook_endpoints?limit=1") return { object: "list", data: [] };
    if (request.url === "/v1/webhook_endpoints") {
      webhooks.push({ url: form.get("url") ?? "" });
      return { id: `we_${randomUUID()}`, secret: WEBHOOK_SECRET } satisfies Partial<Stripe.WebhookEndpoint>;
    }
    if (request.url === "/v1/refunds") return createRefund(form);
    const [, payment] = request.url?.match(/^\/v1\/refunds\?payment_intent=(.+)/) ?? [];
    if (payment) return { object: "list", has_more: false, data: refunds.filter((it) => it.payment_intent === payment) };
    if (request.url === "/v1/checkout/sessions") return createSession(form);

    const [, id, expire] = request.url?.match(/^\/v1\/checkout\/sessions\/([^/]+)(\/expire)?$/) ?? [];
    const session = sessions.find((candidate) => candidate.id === id);
    check(session, "No such session");
    if (expire) {
      check(session.status === "open", "Only an open session can be expired");
      session.status = "expired";
    }
    return session;
  }

  function createSession(form: URLSearchParams): Session {
    for (const name of form.keys())
      check(
        SESSION_PARAMETERS.some((known) => name.startsWith(known)),
        `Unknown: ${name}`,
      );
    const amount = form.get("line_items[0][price_data][unit_amount]") ?? "";
    check(/^[1-9]\d*$/.test(amount), "unit_amount must be a positive integer");
    check(Number(form.get("expires_at")) >= Date.now() / 1000 + 30 * 60, "expires_at must be 30 minutes away");
    const id = `cs_test_${randomUUID()}`;
    const session: Session = {
      id,
      object: "checkout.session",
      status: "open",
      payment_status: "unpaid",
      payment_intent: null,
      client_reference_id: form.get("client_reference_id"),
      amount_total: Number(amount) * Number(form.get("line_items[0][quantity]")),
      currency: form.get("line_items[0][price_data][currency]"),
      url: `${url}/pay/${id}`,
      success_url: form.get("success_url"),
      cancel_url: form.get("cancel_url"),
    };
    sessions.push(session);
    return session;
  }

  function createRefund(form: URLSearchParams): object {
    const refund = { amount: Number(form.get("amount")), payment_intent: form.get("payment_intent"), status: "pending" };
    const paid = sessions.find((session) => session.payment_intent === refund.payment_intent);
    check(paid?.amount_total, "No such payment");
    const total = refundsOf(paid).reduce((sum, amount) => sum + amount, refund.amount);
    check(total <= paid.amount_total, "The refund is more than what is left");
    refunds.push(refund);
    return refund;
  }

  function refundsOf(session: Session): number[] {
    const standing = refunds.filter((it) => it.payment_intent === session.payment_intent && it.status !== "failed");
    return standing.map((refund) => refund.amount);
  }

  return {
    variables: { STRIPE_SECRET_KEY: secretKey, STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET, STRIPE_API_URL: url },
    lastSession: () => sessions[sessions.length - 1],
    refunds,
    /** As a bank does, days after Stripe has forgotten the request. */
    failLastRefund() {
      refunds[refunds.length - 1].status = "failed";
      answered.clear();
    },
    refundsOf,
    webhooks,
  };
}

export function pay(session: Session): Session {
  const paid: Partial<Session> = { status: "complete", payment_status: "paid", payment_intent: `pi_${randomUUID()}` };
  return Object.assign(session, paid);
}

/** Delivers an event to a site's webhook, and returns the status of the answer. */
export async function notify(
  siteUrl: string,
  type: Stripe.Event.Type,
  object: object,
  { secret = WEBHOOK_SECRET, age = 0 } = {},
): Promise<number> {
  const body = JSON.stringify({ id: `evt_${randomUUID()}`, object: "event", type, data: { object } });
  const time = Math.floor(Date.now() / 1000) - age;
  const signature = createHmac("sha256", secret).update(`${time}.${body}`).digest("hex");
  const headers = { "stripe-signature": `t=${time},v1=${signature}` };
  return (await fetch(`${siteUrl}/api/stripe`, { method: "POST", headers, body })).status;
}

function check(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}
