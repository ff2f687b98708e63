import "server-only";
import type Stripe from "stripe";
import { isLive } from "@/lib/mode";

const key = process.env.STRIPE_SECRET_KEY ?? "";
const isLiveKey = key.includes("_live_");

/** A preview never uses a live key, even if it is given one. */
export const takesCards = key !== "" && (isLive || !isLiveKey);
export const chargesRealCards = takesCards && isLiveKey;

/** Loads the library on first use: most requests never need it. */
export async function stripe(): Promise<Stripe> {
  if (!takesCards) throw new Error("Card payments are off: set STRIPE_SECRET_KEY, to a test key in a preview.");
  const { default: Client } = await import("stripe");
  return new Client(key, { maxNetworkRetries: 2, telemetry: false, ...otherEndpoint() });
}

/** STRIPE_API_URL points the shop at a mock of Stripe. */
function otherEndpoint(): Stripe.StripeConfig {
  if (!process.env.STRIPE_API_URL) return {};
  const { hostname, port, protocol } = new URL(process.env.STRIPE_API_URL);
  return { host: hostname, port, protocol: protocol === "http:" ? "http" : "https" };
}
