import { Circle, CircleCheck } from "lucide-react";
import type { ChecklistItem } from "../api/types";
import { words } from "../format";
import { Inline } from "../ui/markdown";

const NAMES: Record<string, string> = {
  legal: "Legal details",
  admin: "Back office account",
  samples: "Your own products",
};

export function Checklist({ items }: { items: ChecklistItem[] }) {
  return (
    <ul className="checklist" aria-label="Launch checklist">
      {items.map(({ item, done, advice }) => (
        <li key={item} className={done ? "passed" : undefined}>
          {done ? <CircleCheck /> : <Circle />}
          <div>
            <strong>{NAMES[item] ?? words(item)}</strong>{" "}
            <span className="unseen">{done ? "done" : "to do"}</span>
            {!done && (
              <p className="faint">
                <Inline text={advice} />
              </p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
