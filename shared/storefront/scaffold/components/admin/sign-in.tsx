import { Art } from "@/components/art";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { redeemLink, signIn } from "@/lib/admin/actions/session";
import { t } from "@/lib/i18n";
import { site } from "@/lib/site";

/** With the token of a link from `create_admin_link()`, it sets a password where it would ask for one. */
export function SignIn({ token }: { token?: string }) {
  return (
    <main className="grid flex-1 lg:grid-cols-2">
      <div className="mx-auto grid w-full max-w-md content-center gap-8 px-6 py-16">
        <header className="grid gap-2">
          <p className="eyebrow text-muted-foreground">{site.name}</p>
          <h1 className="text-3xl">{token ? t.admin.choosePassword : t.admin.title}</h1>
        </header>
        <Form action={token ? redeemLink : signIn} values={{ token }} className="grid gap-5">
          <Field label={t.fields.email} name="email" type="email" autoComplete="username" required />
          <Field
            label={t.fields.password}
            name="password"
            type="password"
            autoComplete={token ? "new-password" : "current-password"}
            hint={token && t.admin.hints.password}
            minLength={token ? 10 : undefined}
            required
          />
          <Button>{t.admin.signIn}</Button>
        </Form>
        {!token && (
          <details className="text-sm text-muted-foreground">
            <summary className="py-2">{t.admin.lockedOut}</summary>
            <p className="mt-2">{t.admin.lockedOutHelp}</p>
            <Command>select create_admin_link();</Command>
            <p>{t.admin.lockedOutTool}</p>
            <Command>shopwright admin link -p PROJECT</Command>
          </details>
        )}
      </div>
      <div className="relative max-lg:hidden">
        <Art seed="admin" className="absolute inset-0 size-full" />
      </div>
    </main>
  );
}

function Command({ children }: { children: string }) {
  return (
    <code dir="ltr" className="my-3 block rounded-card bg-muted p-3 text-foreground">
      {children}
    </code>
  );
}
