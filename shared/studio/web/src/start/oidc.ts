// The authorization code flow with PKCE. The server makes the calls, so the page connects to nobody else.
import { ApiError, send } from "../api/client";
import { stored } from "../stored";

const pending = stored<{ state: string; verifier: string } | null>(sessionStorage, "oidc", null);
const redirect_uri = `${location.origin}/`;

const base64url = (bytes: Uint8Array) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
const random = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

export async function beginOidc() {
  const [state, verifier] = [random(), random()];
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const challenge = base64url(new Uint8Array(digest));
  const { url } = await send<{ url: string }>("POST", "/v1/oidc/authorize", {
    redirect_uri,
    state,
    challenge,
  });
  pending.set({ state, verifier });
  location.assign(url);
}

export async function finishOidc(answer: URLSearchParams) {
  const [begun, code] = [pending.get(), answer.get("code")];
  pending.set(null);
  if (!code || begun?.state !== answer.get("state")) {
    throw new ApiError({
      code: "sign_in_failed",
      message: "Signing in was not completed.",
      hint: "Try again.",
    });
  }
  const grant = { redirect_uri, code, verifier: begun.verifier };
  return (await send<{ token: string }>("POST", "/v1/oidc/token", grant)).token;
}
