import { ArrowUpRight, Globe } from "lucide-react";
import { useApi } from "../api/client";
import type { ChecklistItem, Deployment } from "../api/types";
import { moment, short, words } from "../format";
import { Field, Form } from "../ui/forms";
import { Row, Section, Table } from "../ui/layout";
import { Inline, Outside } from "../ui/markdown";
import { Badge, Empty, Loaded, type Tone } from "../ui/states";
import { useDesk } from "../workspace/context";
import { BackOffice } from "./back-office";
import { Checklist } from "./checklist";

const TONES: Record<Deployment["status"], Tone> = {
  live: "good",
  preview: "plain",
  behind_login: "warn",
  rolled_back: "warn",
  unhealthy: "bad",
  failed: "bad",
};

export function Deploys() {
  const { api, site } = useDesk();
  const checklist = useApi<ChecklistItem[]>(site?.head ? `${api}/checklist` : null).data ?? [];
  const visit = site?.live && (
    <Outside href={site.live.url} className="button">
      {new URL(site.live.url).host} <ArrowUpRight />
    </Outside>
  );
  return (
    <>
      <Section
        title="Deploys"
        text="A deploy that turns out unhealthy is rolled back by itself."
        action={visit}
      >
        <Loaded from={useApi<(Deployment & { run: string; at: number })[]>(`${api}/deploys`)}>
          {(deploys) =>
            deploys.length === 0 ? (
              <Empty
                icon={Globe}
                title="No deploys"
                text="Shopwright has made no deploy yet. Press Publish when you are ready."
              />
            ) : (
              <ul className="rows">
                {deploys.map(({ run, at, status, commit, message }) => (
                  <Row
                    key={run + at}
                    title={[moment(at), commit && short(commit)].filter(Boolean).join(" · ")}
                    badge={
                      <Badge tone={TONES[status]}>{status === "live" ? "Published" : words(status)}</Badge>
                    }
                    text={<Inline text={message} />}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
      <Domain />
      {checklist.length > 0 && <BackOffice />}
      {checklist.length > 0 && (
        <Section title="Launch checklist" text="What a shop needs before its first real order.">
          <Checklist items={checklist} />
        </Section>
      )}
    </>
  );
}

function Domain() {
  const { site, busy, runTool } = useDesk();
  const domain = site?.domain;
  return (
    <Section title="Domain" text="Use a domain that you have registered. It needs Netlify to be connected.">
      {domain && (
        <ul className="rows">
          <Row
            icon={Globe}
            title={domain.name}
            badge={
              <Badge tone={domain.status === "active" ? "good" : "warn"}>
                {words(domain.status).replace("dns", "DNS")}
              </Badge>
            }
            text={domain.message}
          />
        </ul>
      )}
      {domain && domain.status !== "active" && (
        <Table
          columns={["Type", "Name", "Value"]}
          isFigure={() => false}
          rows={domain.records.map(({ type, name, value }) => [type, name, value])}
        />
      )}
      <Form
        layout="inline"
        action="Attach"
        disabled={busy}
        onSubmit={({ domain: name }) => runTool(`Attach ${name}`, "attach_custom_domain", { domain: name })}
      >
        <Field label="Domain name" name="domain" placeholder="shop.example.com" required />
      </Form>
    </Section>
  );
}
