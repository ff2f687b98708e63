import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export function Section(props: { title: string; text?: ReactNode; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="section" aria-label={props.title}>
      <header>
        <div>
          <h2>{props.title}</h2>
          {props.text && <p>{props.text}</p>}
        </div>
        {props.action && <div className="actions">{props.action}</div>}
      </header>
      {props.children}
    </section>
  );
}

type RowProps = {
  icon?: LucideIcon;
  title: ReactNode;
  badge?: ReactNode;
  text?: ReactNode;
  children?: ReactNode;
};

/** An item of a `ul.rows`, with its buttons as children. */
export function Row({ icon: Icon, title, badge, text, children }: RowProps) {
  return (
    <li className="row">
      {Icon && (
        <span className="tile">
          <Icon />
        </span>
      )}
      <div className="grow">
        <div className="title">
          <bdi>{title}</bdi> {badge}
        </div>
        {text && <div className="faint">{text}</div>}
      </div>
      {children && <div className="actions">{children}</div>}
    </li>
  );
}

export function Figures({ of }: { of: Record<string, string> }) {
  return (
    <dl className="figures">
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Table(props: {
  columns: ReactNode[];
  isFigure: (column: number) => boolean;
  rows: ReactNode[][];
}) {
  const cells = (Cell: "th" | "td", row: ReactNode[]) =>
    row.map((cell, index) => (
      <Cell key={index} className={props.isFigure(index) ? "figure" : undefined}>
        {cell}
      </Cell>
    ));
  return (
    <table>
      <thead>
        <tr>{cells("th", props.columns)}</tr>
      </thead>
      <tbody>
        {props.rows.map((row, index) => (
          <tr key={index}>{cells("td", row)}</tr>
        ))}
      </tbody>
    </table>
  );
}
