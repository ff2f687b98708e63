import { createHmac } from "node:crypto";
import { headers } from "next/headers";
import { requiredEnv } from "@/lib/env";
import { Refusal } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { isLive } from "@/lib/mode";
import { serviceDb } from "@/lib/supabase/service";

/** Refuses once `who` has done `what` too often this hour. Previews have no limits. */
export async function limit(what: string, who: string, perHour: number): Promise<void> {
  if (!isLive) return;
  // Keyed, so that the table reveals nobody's address.
  const key = createHmac("sha256", requiredEnv("SUPABASE_SECRET_KEY")).update(`${what} ${who}`).digest("base64url");
  const { data: allowed } = await serviceDb()
    .rpc("take_allowance", { limit_key: key, per_hour: perHour })
    .throwOnError();
  if (!allowed) throw new Refusal(t.form.tooOften);
}

export async function limitVisitor(what: string, perHour: number): Promise<void> {
  const request = await headers();
  // A visitor can prepend to X-Forwarded-For; its last entry is the host's own.
  const address = request.get("x-nf-client-connection-ip") ?? request.get("x-forwarded-for")?.split(",").at(-1);
  await limit(what, address?.trim() ?? "", perHour);
}
