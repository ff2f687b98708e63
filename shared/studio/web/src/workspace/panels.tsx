import { CalendarClock, ChartColumn, Code, Eye, Globe, HeartPulse, History, Settings } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Analytics } from "../panels/analytics";
import { Automations } from "../panels/automations";
import { Deploys } from "../panels/deploys";
import { Files } from "../panels/files";
import { Health } from "../panels/health";
import { Versions } from "../panels/versions";
import { Preview } from "../preview/preview";
import { useRoute } from "../route";
import { Billing } from "../settings/billing";
import { Connections } from "../settings/connections";
import { Memory } from "../settings/memory";
import { People } from "../settings/people";
import { Secrets } from "../settings/secrets";
import { words } from "../format";
import { useDesk } from "./context";

const TABS = {
  preview: Eye,
  files: Code,
  versions: History,
  deploys: Globe,
  health: HeartPulse,
  automations: CalendarClock,
  analytics: ChartColumn,
};

const PAGES: Record<string, ComponentType> = {
  versions: Versions,
  deploys: Deploys,
  health: Health,
  automations: Automations,
  analytics: Analytics,
};

const SETTINGS: Record<string, ComponentType> = {
  connections: Connections,
  secrets: Secrets,
  preferences: Memory,
  people: People,
  billing: Billing,
};

const NAMES = [...Object.keys(TABS), ...Object.keys(SETTINGS)];

export function Panels({ children }: { children: ReactNode }) {
  const { linkTo } = useDesk();
  const asked = useRoute().panel;
  const panel = NAMES.find((name) => name === asked) ?? "preview";
  const Page = PAGES[panel] ?? SETTINGS[panel];
  const isSetting = panel in SETTINGS;
  return (
    <>
      <nav className="tabs" aria-label="Panels">
        {Object.entries(TABS).map(([name, Icon]) => (
          <a key={name} href={linkTo(name)} title={words(name)} aria-current={name === panel}>
            <Icon /> <span>{words(name)}</span>
          </a>
        ))}
        <a href={linkTo("connections")} title="Settings" aria-current={isSetting}>
          <Settings /> <span>Settings</span>
        </a>
      </nav>
      {children}
      {/* The preview stays mounted, so that it keeps its page and its place. */}
      <div className="panel" hidden={panel !== "preview"}>
        <Preview />
      </div>
      {panel === "files" && <Files />}
      {Page && (
        <div key={panel} className="panel page">
          {isSetting && (
            <nav className="segments" aria-label="Settings">
              {Object.keys(SETTINGS).map((name) => (
                <a key={name} href={linkTo(name)} aria-current={name === panel}>
                  {words(name)}
                </a>
              ))}
            </nav>
          )}
          <Page />
        </div>
      )}
    </>
  );
}
