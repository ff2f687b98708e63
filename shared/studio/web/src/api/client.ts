import useSWR, { type SWRConfiguration, mutate } from "swr";
import { apiKey } from "./session";
import type { Problem, Receipt } from "./types";

export class ApiError extends Error implements Problem {
  readonly code: string;
  readonly hint: string;

  constructor({ code, message, hint }: Problem) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error;
  return { code: "unexpected", message: String(error), hint: "Reload the page, and try again." };
}

const UNREACHABLE = new ApiError({
  code: "unreachable",
  message: "Shopwright cannot be reached.",
  hint: "Check your connection and that the server is running, then try again.",
});

/** `fetch`, with every failure as an `ApiError`. */
async function checked(url: RequestInfo | URL, init: RequestInit) {
  const response = await fetch(url, init).catch((error) => {
    throw init.signal?.aborted ? error : UNREACHABLE;
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  const unexplained = {
    code: "http",
    message: `The server answered ${response.status}.`,
    hint: "Try again.",
  };
  throw new ApiError(body?.error ?? unexplained);
}

export function request(url: RequestInfo | URL, init: RequestInit = {}, key = apiKey.get()) {
  const headers = new Headers(init.headers);
  if (key) headers.set("authorization", `Bearer ${key}`);
  return checked(url, { ...init, headers });
}

export async function send<T>(method: string, path: string, body?: unknown, key?: string): Promise<T> {
  const headers = { "content-type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body) }, key)).json();
}

export const get = <T>(path: string) => send<T>("GET", path);

/** Reads a route, and keeps it fresh. With no path it waits. */
export function useApi<T>(path: string | null, options?: SWRConfiguration<T>) {
  return useSWR<T, unknown>(path, get, { shouldRetryOnError: (error) => error === UNREACHABLE, ...options });
}

/** Reads again whatever is shown. */
export const refresh = () => mutate((path) => typeof path === "string");

/** Sends a change, and then shows its effects. */
export async function change<T>(method: string, path: string, body?: unknown) {
  const result = await send<T>(method, path, body);
  await refresh();
  return result;
}

/** Uploads a file, and gives the URL by which a message or an import names it. */
export async function upload(project: string, file: File) {
  const ticket = await send<{ upload_url: string; url: string }>("POST", `${project}/uploads`, {
    name: file.name,
    size: file.size,
  });
  await checked(ticket.upload_url, { method: "PUT", body: file });
  return ticket.url;
}

/** Begins a run that is not shown as it goes, and gives its receipt. */
export async function runToEnd(path: string, input: object) {
  let stream = await request(path, { method: "POST", body: JSON.stringify(input) });
  const run = `/v1/runs/${stream.headers.get("x-run-id")}`;
  for (;;) {
    await stream.text();
    const receipt = await get<Receipt>(run);
    if (receipt.status !== "running") return receipt;
    stream = await request(`${run}/stream`);
  }
}
