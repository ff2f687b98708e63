import { KeyRound } from "lucide-react";
import { change, useApi } from "../api/client";
import { Field, Form, type Values } from "../ui/forms";
import { Row, Section } from "../ui/layout";
import { Ask } from "../ui/overlays";
import { Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";
import { ForOwner } from "./owner";

export const Secrets = () => (
  <ForOwner>
    <Section
      title="Secrets"
      text="Variables for your site, such as a mail server's password. A model sees only their names. They take effect when you publish."
    >
      <List />
    </Section>
  </ForOwner>
);

function List() {
  const { api } = useDesk();
  const path = (name = "") => `${api}/secrets/${encodeURIComponent(name)}`;
  const save = ({ name, value, previews }: Values) =>
    change("PUT", path(name), { value, previews: Boolean(previews) });
  return (
    <>
      <Loaded from={useApi<{ name: string; previews: boolean }[]>(`${api}/secrets`)}>
        {(secrets) => (
          <ul className="rows">
            {secrets.map(({ name, previews }) => (
              <Row
                key={name}
                icon={KeyRound}
                title={name}
                text={previews ? "The live site and previews" : "The live site only"}
              >
                <Ask
                  button="Delete"
                  title={`Delete ${name}`}
                  action="Delete it"
                  danger
                  onSubmit={() => change("DELETE", path(name))}
                >
                  <p>Its value cannot be brought back.</p>
                </Ask>
              </Row>
            ))}
          </ul>
        )}
      </Loaded>
      <Form action="Save the secret" onSubmit={save}>
        <div className="pair">
          <Field label="Name" name="name" placeholder="SMTP_URL" required />
          <Field label="Value" name="value" type="password" required />
        </div>
        <label className="tick">
          <input type="checkbox" name="previews" /> Previews get it too
        </label>
      </Form>
    </>
  );
}
