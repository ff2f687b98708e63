import { SWRConfig } from "swr";
import { problemOf, useApi } from "./api/client";
import { apiKey, signOut } from "./api/session";
import type { User } from "./api/types";
import { useRoute } from "./route";
import type { Arrival } from "./start/arrival";
import { Home } from "./start/home";
import { SignIn } from "./start/sign-in";
import { useTheme } from "./theme";
import { Loaded } from "./ui/states";
import { Workspace } from "./workspace/workspace";

export function App({ arrival }: { arrival: Arrival }) {
  useTheme();
  if (!apiKey.use()) return <SignIn arrival={arrival} />;
  return (
    <SWRConfig value={{ onError: signOutIfRefused }}>
      <SignedIn />
    </SWRConfig>
  );
}

function signOutIfRefused(error: unknown) {
  if (["bad_key", "bad_token"].includes(problemOf(error).code)) signOut();
}

function SignedIn() {
  const { project } = useRoute();
  return (
    <Loaded from={useApi<User>("/v1/me")}>
      {(user) => (project ? <Workspace key={project} id={project} user={user} /> : <Home user={user} />)}
    </Loaded>
  );
}
