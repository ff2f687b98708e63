import { CreditCard, Database, GitBranch, Globe, Rocket, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { change, useApi } from "../api/client";
import { Field } from "../ui/forms";
import { Row, Section } from "../ui/layout";
import { Ask } from "../ui/overlays";
import { Badge } from "../ui/states";
import { useDesk } from "../workspace/context";
import { ForOwner } from "./owner";

const CONNECTED = <Badge tone="good">Connected</Badge>;

export const Connections = () => (
  <ForOwner>
    <Section
      title="Connections"
      text="The accounts are yours. Keys are sealed, and never shown again or given to a model."
    >
      <Services />
    </Section>
  </ForOwner>
);

function Services() {
  const { api, project, site } = useDesk();
  const database = useApi<{ url: string | null }>(`${api}/database`).data?.url;
  const isRemote = project.repo.startsWith("http");
  const stripe = site?.stripe;
  return (
    <ul className="rows">
      <Row
        icon={GitBranch}
        title="Repository"
        badge={isRemote && CONNECTED}
        text={isRemote ? project.repo : "The code is in a git repository on this machine."}
      >
        <Connect name="a repository" route="repository" isConnected={isRemote}>
          <Field
            label="Repository address"
            name="repo"
            placeholder="https://github.com/you/shop"
            help="An empty one gets the shop's whole history."
          />
          <Field label="Or the name of a new one on GitHub" name="create" />
          <Field
            label="Access token"
            name="token"
            type="password"
            required
            help="It needs to read and write the repository's contents."
          />
        </Connect>
      </Row>
      <Row
        icon={Database}
        title="Supabase"
        badge={database && CONNECTED}
        text={database ?? "Holds products, orders and images. Netlify needs it."}
      >
        <Connect name="Supabase" route="database" isConnected={Boolean(database)}>
          <p className="faint">
            An empty project gets your tables, products, settings and images. Test orders stay behind.
          </p>
          <Field
            label="Project address or reference"
            name="project"
            placeholder="https://supabase.com/dashboard/project/…"
            required
          />
          <Field label="Personal access token" name="token" type="password" required />
        </Connect>
      </Row>
      <Row
        icon={Globe}
        title="Netlify"
        badge={site?.netlify_url && CONNECTED}
        text={site?.netlify_url ?? "Puts the site on the internet."}
      >
        <Connect name="Netlify" route="netlify" isConnected={Boolean(site?.netlify_url)}>
          <Field label="Personal access token" name="token" type="password" required />
          <Field label="Existing site" name="site" help="Optional. Without one, a site is made." />
          <Field label="Team" name="team" help="Optional." />
        </Connect>
      </Row>
      {isRemote && site && <Publishing isOn={site.commits_publish} />}
      <Row
        icon={CreditCard}
        title="Stripe"
        badge={
          stripe && (
            <Badge tone={stripe === "live" ? "good" : "warn"}>
              {stripe === "live" ? "Live mode" : "Test mode"}
            </Badge>
          )
        }
        text="Takes card payments from the next publish on. Previews never get a live key."
      >
        {stripe && <Disconnect name="Stripe" route="stripe" />}
        <Connect name="Stripe" route="stripe" isConnected={Boolean(stripe)}>
          <Field
            label="Secret key"
            name="key"
            type="password"
            placeholder="sk_test_… or sk_live_…"
            required
            help="Its webhook is registered when you publish."
          />
        </Connect>
      </Row>
      <Row
        icon={Webhook}
        title="Alerts"
        badge={site?.webhook && CONNECTED}
        text={site?.webhook ?? "Sends outages and paused automations to a webhook."}
      >
        {site?.webhook && <Disconnect name="the webhook" route="webhook" />}
        <Connect name="a webhook" route="webhook" isConnected={Boolean(site?.webhook)}>
          <Field label="Webhook address" name="url" type="url" required />
        </Connect>
      </Row>
    </ul>
  );
}

function Publishing({ isOn }: { isOn: boolean }) {
  const { api } = useDesk();
  const action = isOn ? "Turn off" : "Turn on";
  return (
    <Row
      icon={Rocket}
      title="Publish each change"
      badge={isOn && <Badge tone="warn">On</Badge>}
      text="For a Netlify site that you have linked to the repository yourself."
    >
      <Ask
        button={action}
        title="Publish each change"
        action={action}
        onSubmit={() => change("PUT", `${api}/publishing`, { commits_publish: !isOn })}
      >
        <p>
          While this is on, Netlify builds and publishes every change as it is saved. Each build uses Netlify
          credits, and Shopwright neither checks its health nor rolls it back.
        </p>
      </Ask>
    </Row>
  );
}

type Service = { name: string; route: string };

/** The fields are named as in the route's body. */
function Connect({
  name,
  route,
  isConnected,
  children,
}: Service & { isConnected: boolean; children: ReactNode }) {
  const { api } = useDesk();
  return (
    <Ask
      button={isConnected ? "Change" : "Connect"}
      title={`Connect ${name}`}
      action="Connect"
      onSubmit={(values) => change("PUT", `${api}/${route}`, values)}
    >
      {children}
    </Ask>
  );
}

function Disconnect({ name, route }: Service) {
  const { api } = useDesk();
  return (
    <Ask
      button="Disconnect"
      title={`Disconnect ${name}`}
      action="Disconnect"
      danger
      onSubmit={() => change("DELETE", `${api}/${route}`)}
    >
      <p>Shopwright forgets it. You can connect it again at any time.</p>
    </Ask>
  );
}
