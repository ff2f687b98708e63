import "server-only";
import { createServerClient } from "@supabase/ssr";
import { refresh } from "next/cache";
import { cookies } from "next/headers";
import type { z } from "zod";
import type { Database } from "@/lib/database.types";
import { requiredEnv } from "@/lib/env";
import { type FormAction, formAction, Refusal } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { site } from "@/lib/site";

/** A client that acts as whoever is signed in, so row level security applies. */
export async function openSession() {
  const jar = await cookies();
  let hasUnsavedTokens = false;
  const db = createServerClient<Database>(
    requiredEnv("NEXT_PUBLIC_SUPABASE_URL"),
    requiredEnv("NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY"),
    {
      cookieOptions: { name: "shop-admin", path: "/admin", httpOnly: true, secure: site.url.startsWith("https:") },
      cookies: {
        getAll: () => jar.getAll(),
        setAll(changed) {
          try {
            for (const { name, value, options } of changed) jar.set(name, value, options);
          } catch {
            // A page cannot set cookies. It renders <RenewSession />, whose action can.
            hasUnsavedTokens = true;
          }
        },
      },
    },
  );
  return { db, needsRenewal: () => hasUnsavedTokens };
}

export type AdminDb = Awaited<ReturnType<typeof openSession>>["db"];

export async function isAdmin(db: AdminDb): Promise<boolean> {
  const { data } = await db.auth.getUser();
  return data.user !== null && (await db.rpc("is_admin").throwOnError()).data;
}

const UNIQUE_VIOLATION = "23505";
const CHECK_VIOLATION = "23514";

/** A `formAction` that only an admin can run. Anyone can post to a server action, so each one checks. */
export function adminAction<Schema extends z.ZodType>(
  schema: Schema,
  run: (input: z.output<Schema>, db: AdminDb, form: FormData) => Promise<string | void>,
): FormAction {
  return formAction(schema, async (input, form) => {
    const { db } = await openSession();
    if (!(await isAdmin(db))) throw new Refusal(t.admin.signedOut);
    refresh();
    try {
      return await run(input, db, form);
    } catch (error) {
      // `instanceof PostgrestError` fails where the library is loaded twice, as a module and as CommonJS.
      const code = error instanceof Error && "code" in error && error.code;
      if (code === UNIQUE_VIOLATION) throw new Refusal(t.admin.duplicate);
      if (code === CHECK_VIOLATION) throw new Refusal(t.admin.outOfRange);
      throw error;
    }
  });
}
