import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { setTimeout } from "node:timers/promises";

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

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
