import { createClient } from "@supabase/supabase-js";
import type { Database } from "@/lib/database.types";
import { requiredEnv } from "@/lib/env";

/** Without a database the site still opens, with empty lists. */
export const hasDatabase = Boolean(process.env.NEXT_PUBLIC_SUPABASE_URL);

export function clientWithKey(key: string) {
  return createClient<Database>(requiredEnv("NEXT_PUBLIC_SUPABASE_URL"), key, {
    auth: { persistSession: false, autoRefreshToken: false },
  });
}

/** Sees what any visitor may see. */
export function publicDb() {
  return clientWithKey(requiredEnv("NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY"));
}
