import { ArrowUpRight, Database, FileDiff, Tag, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Receipt } from "../api/types";
import { count, dollars, number, short, words } from "../format";
import { Changes } from "../panels/changes";
import { Outside } from "../ui/markdown";
import { RunStatus } from "../ui/status";
import { useDesk } from "../workspace/context";
import { Checks } from "./steps";

const FILES_SHOWN = 4;

/** What the server says that a run did, whatever the model said. */
export function ReceiptView({ receipt }: { receipt: Receipt }) {
  const { busy, runTool } = useDesk();
  const [showsChanges, setShowsChanges] = useState(false);
  const { run, status, commit, files, migrations, actions, checks, deploy } = receipt;

  if (status !== "committed" && status !== "rejected") {
    return (
      <div className="receipt slight" data-status={status}>
        {deploy?.url && (
          <Outside href={deploy.url} className="button">
            Open the site <ArrowUpRight />
          </Outside>
        )}
        {status !== "needs_input" && !deploy && <RunStatus status={status} />}
        <Cost receipt={receipt} />
      </div>
    );
  }
  return (
    <div className="receipt" data-status={status}>
      <header>
        <RunStatus status={status} />
        {commit && <code>{short(commit)}</code>}
        <Cost receipt={receipt} />
      </header>
      <ul className="changed">
        {files.slice(0, FILES_SHOWN).map(({ path, change }) => (
          <li key={path}>
            <abbr className={change} title={words(change)}>
              {words(change)[0]}
            </abbr>
            <span className="clip">{path}</span>
          </li>
        ))}
        {files.length > FILES_SHOWN && (
          <li className="faint">and {count(files.length - FILES_SHOWN, "more file")}</li>
        )}
        {(migrations.length > 2 ? [count(migrations.length, "migration")] : migrations).map((name) => (
          <li key={name}>
            <Database /> <span className="clip">Applied {name}</span>
          </li>
        ))}
        {actions.map((action, index) => (
          <li key={index}>
            <Tag /> {action}
          </li>
        ))}
      </ul>
      <Checks checks={checks} />
      {commit && (
        <div className="actions">
          <button onClick={() => setShowsChanges(true)}>
            <FileDiff /> See changes
          </button>
          <button
            disabled={busy}
            onClick={() =>
              runTool(`Undo ${short(commit)}`, "restore_version", { action: "undo", version: run })
            }
          >
            <Undo2 /> Undo
          </button>
        </div>
      )}
      {commit && showsChanges && <Changes commit={commit} onClose={() => setShowsChanges(false)} />}
    </div>
  );
}

function Cost({ receipt: { mode, tier, turns, usage, charged_micros } }: { receipt: Receipt }) {
  const tokens = `${number(usage.input)} tokens in, ${number(usage.cached)} cached, ${number(usage.output)} out`;
  return (
    <small
      className="cost"
      title={turns ? `${words(tier)} model, ${count(turns, "turn")}, ${tokens}` : undefined}
    >
      {turns > 0 && `${words(mode)} · `}
      {charged_micros ? dollars(charged_micros) : "Free"}
    </small>
  );
}
