// What the address brings: the key in the link that `serve` prints, an invitation, or an OIDC provider's answer.
import { get, problemOf, send } from "../api/client";
import { apiKey } from "../api/session";
import type { Problem } from "../api/types";
import { finishOidc } from "./oidc";

export type Arrival = { invitation?: string; token?: string; problem?: Problem };

/** Kept across the visit to an OIDC provider. */
const INVITATION = "shopwright.invitation";

export async function signIn(key: string) {
  await send("GET", "/v1/me", undefined, key);
  apiKey.set(key);
}

export async function arrive(): Promise<Arrival> {
  const [fragment, query] = [
    new URLSearchParams(location.hash.slice(1)),
    new URLSearchParams(location.search),
  ];
  const [key, invited] = [fragment.get("key"), fragment.get("invitation")];
  if (key || invited || query.has("state")) history.replaceState(null, "", "/");
  if (invited) sessionStorage.setItem(INVITATION, invited);

  const arrival: Arrival = { invitation: sessionStorage.getItem(INVITATION) ?? undefined };
  try {
    // A link from someone else must not swap the account that is in use.
    if (key && !(await isSignedIn())) await signIn(key);
    if (query.has("state")) {
      arrival.token = await finishOidc(query);
      await signIn(arrival.token);
    }
  } catch (error) {
    const problem = problemOf(error);
    if (problem.code !== "not_signed_up") arrival.problem = problem;
  }
  return arrival;
}

export async function signUp(name: string | undefined, invitation: string | undefined, token?: string) {
  const account = await send<{ key?: string }>("POST", "/v1/signup", { name, invitation }, token);
  sessionStorage.removeItem(INVITATION);
  return account.key;
}

async function isSignedIn() {
  return apiKey.get() !== null && (await get("/v1/me").then(Boolean, () => false));
}
