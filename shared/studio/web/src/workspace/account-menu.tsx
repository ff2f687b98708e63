import { LogOut } from "lucide-react";
import { signOut } from "../api/session";
import type { User } from "../api/types";
import { theme } from "../theme";
import { Select } from "../ui/forms";
import { Menu } from "../ui/overlays";

const THEMES = { system: "As my device", light: "Light", dark: "Dark" };

export function AccountMenu({ user }: { user: User }) {
  const avatar = (
    <span className="avatar" aria-hidden>
      {user.name[0]}
    </span>
  );
  return (
    <Menu label="Account" button={avatar} end>
      <p className="faint">Signed in as {user.name}</p>
      <Select label="Appearance" options={THEMES} value={theme.use()} onChange={theme.set} />
      <a href="/licenses.txt" target="_blank">
        Open-source licences
      </a>
      <button className="quiet" onClick={signOut}>
        <LogOut /> Sign out
      </button>
    </Menu>
  );
}
