import { useState } from "react";
import { useApi } from "../api/client";
import type { Server } from "../api/types";
import { Logo } from "../ui/logo";
import { Field, Form, type Values } from "../ui/forms";
import { Alert, Loaded } from "../ui/states";
import { type Arrival, signIn, signUp } from "./arrival";
import { beginOidc } from "./oidc";

export function SignIn({ arrival }: { arrival: Arrival }) {
  return (
    <main className="gateway">
      <div className="sheet">
        <Logo />
        <Loaded from={useApi<Server>("/v1/server")}>
          {(server) => <Ways server={server} {...arrival} />}
        </Loaded>
      </div>
    </main>
  );
}

function Ways({ server, invitation, token, problem }: Arrival & { server: Server }) {
  const [isJoining, setJoining] = useState(Boolean(invitation ?? token));
  const [newKey, setNewKey] = useState<string>();
  const oidc = server.oidc && !token && <Form action="Continue with single sign-on" onSubmit={beginOidc} />;

  async function join(values: Values) {
    const key = await signUp(values.name, values.invitation, token);
    if (token) await signIn(token);
    else setNewKey(key);
  }

  if (newKey) {
    return (
      <Form action="I have saved it" onSubmit={() => signIn(newKey)}>
        <h1>Save your key</h1>
        <p className="faint">It is how you sign in on another device, and it is shown only now.</p>
        <Field label="Your key" value={newKey} readOnly onFocus={({ target }) => target.select()} />
      </Form>
    );
  }
  if (isJoining) {
    return (
      <>
        <h1>Make your account</h1>
        <Alert problem={problem} />
        {oidc}
        <Form action="Make my account" onSubmit={join}>
          <Field label="User name" name="name" required help="Others use it to add you to their shops." />
          {!(token && server.open_signup) && (
            <Field label="Invitation" name="invitation" defaultValue={invitation} required />
          )}
        </Form>
        <button className="quiet" onClick={() => setJoining(false)}>
          I have a key
        </button>
      </>
    );
  }
  return (
    <>
      <h1>Sign in</h1>
      {server.local && (
        <p className="faint">
          Open the link that <code>shopwright serve</code> printed, or paste the key.
        </p>
      )}
      <Alert problem={problem} />
      {oidc}
      <Form action="Sign in" onSubmit={({ key = "" }) => signIn(key)}>
        <Field
          label="Key"
          name="key"
          type="password"
          autoComplete="current-password"
          pattern="\s*[!-~]+\s*"
          required
        />
      </Form>
      <button className="quiet" onClick={() => setJoining(true)}>
        I have an invitation
      </button>
    </>
  );
}
