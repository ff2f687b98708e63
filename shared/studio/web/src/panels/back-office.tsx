import { ArrowUpRight } from "lucide-react";
import { useState } from "react";
import { send } from "../api/client";
import { useAttempt } from "../ui/forms";
import { Section } from "../ui/layout";
import { Outside } from "../ui/markdown";
import { Alert } from "../ui/states";
import { useDesk } from "../workspace/context";

export function BackOffice() {
  const { api } = useDesk();
  const { busy, problem, attempt } = useAttempt();
  const [link, setLink] = useState<{ url: string }>();
  const make = () => attempt(async () => setLink(await send("POST", `${api}/admin-link`)));
  const action = link ? (
    <Outside href={link.url} className="button" label="Choose a password">
      Choose a password <ArrowUpRight />
    </Outside>
  ) : (
    <button disabled={busy} onClick={make}>
      Make a sign-in link
    </button>
  );
  return (
    <Section
      title="Back office"
      text="Products, orders and settings are at /admin on your site. A link makes one admin, or resets a password."
      action={action}
    >
      <Alert problem={problem} />
    </Section>
  );
}
