import "server-only";
import { requiredEnv } from "@/lib/env";
import { clientWithKey } from "./public";

/** Bypasses row level security: whoever calls this has decided that the visitor may do what follows. */
export function serviceDb() {
  return clientWithKey(requiredEnv("SUPABASE_SECRET_KEY"));
}
