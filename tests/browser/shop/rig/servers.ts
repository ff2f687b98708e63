import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, type Server, createServer } from "node:net";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

export const SCAFFOLD = path.join(import.meta.dirname, "../../../../shared/storefront/scaffold");
export const NEXT = "node_modules/next/dist/bin/next";

export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** Waits for work that the site does after it has answered. */
export async function eventually<T>(look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Never came true: ${look}`);
}

/** Serves a project that is built. Its variables may depend on its address. */
export async function nextStart(folder: string, variables: (url: string) => Record<string, string>) {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");
  const url = `http://127.0.0.1:${port}`;

  const server = spawn(process.execPath, [NEXT, "start", "-H", "127.0.0.1", "-p", `${port}`], {
    cwd: folder,
    env: { ...process.env, ...variables(url) },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stop = () => server.kill("SIGKILL");
  process.once("exit", stop);
  await new Promise((ready, failed) => {
    server.stdout.on("data", (text) => String(text).includes("Ready") && ready(undefined));
    server.once("exit", () => failed(new Error("The site ended before it was ready.")));
  });
  return { url, stop };
}
