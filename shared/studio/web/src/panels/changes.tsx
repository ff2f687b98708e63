import { useState } from "react";
import { useApi } from "../api/client";
import type { Version } from "../api/types";
import { short } from "../format";
import { Dialog } from "../ui/overlays";
import { Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";

const OPEN_UP_TO = 4;
const LINE_KINDS: Record<string, string> = { "+": "added", "-": "deleted", "@": "hunk" };

export function Changes({ commit, onClose }: { commit: string; onClose: () => void }) {
  const { api } = useDesk();
  return (
    <Dialog title={`Changes in ${short(commit)}`} wide onClose={onClose}>
      <Loaded from={useApi<Version>(`${api}/versions/${commit}`, { revalidateOnFocus: false })}>
        {({ diff = [] }) =>
          diff.map((file) => <FileChange key={file.path} {...file} startsOpen={diff.length <= OPEN_UP_TO} />)
        }
      </Loaded>
    </Dialog>
  );
}

function FileChange({
  path,
  patch,
  startsOpen,
}: {
  path: string;
  patch: string | null;
  startsOpen: boolean;
}) {
  const [isOpen, setOpen] = useState(startsOpen);
  const lines = patch?.match(/^@@.*/ms)?.[0].trimEnd().split("\n") ?? [];
  const tally = (sign: string) => sign + lines.filter((line) => line.startsWith(sign)).length;
  return (
    <details className="diff" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className="clip grow">{path}</span>
        <span className="added">{tally("+")}</span>
        <span className="deleted">{tally("-")}</span>
      </summary>
      {isOpen && (
        <pre>
          {lines.length === 0 && (
            <div>Not shown: this file is not text, holds secrets, or changed too much.</div>
          )}
          {lines.map((line, index) => (
            <div key={index} className={LINE_KINDS[line.charAt(0)]}>
              {line}
            </div>
          ))}
        </pre>
      )}
    </details>
  );
}
