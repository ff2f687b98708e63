import { UserRound } from "lucide-react";
import { useState } from "react";
import { change, send, useApi } from "../api/client";
import type { Members } from "../api/types";
import { go } from "../route";
import { Field, Form } from "../ui/forms";
import { Row, Section } from "../ui/layout";
import { Ask } from "../ui/overlays";
import { Badge, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";

export function People() {
  const { api, user } = useDesk();
  const path = (name = "") => `${api}/collaborators/${encodeURIComponent(name)}`;
  const leave = () => send("DELETE", path(user.name)).then(() => go({}));
  return (
    <Loaded from={useApi<Members>(`${api}/collaborators`)}>
      {({ owner, collaborators }) => (
        <>
          <Section
            title="People"
            text="Collaborators have chats of their own, and pay for their own messages."
          >
            <ul className="rows">
              <Row icon={UserRound} title={owner} badge={<Badge>Owner</Badge>} />
              {collaborators.map((name) => (
                <Row key={name} icon={UserRound} title={name}>
                  {owner === user.name && (
                    <Ask
                      button="Make owner"
                      title={`Hand the shop to ${name}`}
                      action="Hand it over"
                      danger
                      onSubmit={() => change("POST", `${api}/transfer`, { to: name })}
                    >
                      <p>You stay as a collaborator. The shop keeps its connections.</p>
                    </Ask>
                  )}
                  {[owner, name].includes(user.name) && (
                    <Ask
                      button="Remove"
                      title={`Remove ${name}`}
                      action="Remove"
                      danger
                      onSubmit={() => (name === user.name ? leave() : change("DELETE", path(name)))}
                    >
                      <p>{name} will no longer be able to open this shop.</p>
                    </Ask>
                  )}
                </Row>
              ))}
            </ul>
            {owner === user.name && (
              <Form layout="inline" action="Add" onSubmit={({ name }) => change("PUT", path(name))}>
                <Field label="User name" name="name" required />
              </Form>
            )}
          </Section>
          {user.operator && <Invitation />}
          {owner === user.name && <Deletion />}
        </>
      )}
    </Loaded>
  );
}

function Invitation() {
  const [link, setLink] = useState<string>();
  async function invite() {
    const { invitation } = await send<{ invitation: string }>("POST", "/v1/admin/invitations", {});
    setLink(`${location.origin}/#invitation=${invitation}`);
  }
  return (
    <Section
      title="Invite someone"
      text="For a person with no account on this server. The link works once, for a week."
    >
      <Form layout="inline" action="Make a link" onSubmit={invite}>
        {link && (
          <Field label="Invitation link" value={link} readOnly onFocus={({ target }) => target.select()} />
        )}
      </Form>
    </Section>
  );
}

function Deletion() {
  const { api, project } = useDesk();
  return (
    <Section
      title="Delete this shop"
      text="All that this server keeps of it goes for good. Nothing at GitHub, Supabase or Netlify is touched."
    >
      <div className="actions">
        <Ask
          button="Delete…"
          title={`Delete ${project.name}`}
          action="Delete for good"
          danger
          onSubmit={(values) => send("POST", `${api}/delete`, values).then(() => go({}))}
        >
          <p>
            Its chats and secrets are deleted, and so are any code and orders that are kept only on this
            server.
          </p>
          <Field label="Type the shop's name to confirm" name="confirm" required />
        </Ask>
      </div>
    </Section>
  );
}
