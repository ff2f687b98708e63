import { ReceiptText } from "lucide-react";
import { useState } from "react";
import { useApi } from "../api/client";
import type { Project, Statement } from "../api/types";
import { dollars, moment, number } from "../format";
import { Select } from "../ui/forms";
import { Figures, Section, Table } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { RunStatus } from "../ui/status";

/** The last twelve, by the name that the API gives them. Its months are those of UTC. */
function months() {
  const now = new Date();
  const days = Array.from(
    { length: 12 },
    (_, back) => new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back)),
  );
  const name = (day: Date) =>
    day.toLocaleDateString("en", { month: "long", year: "numeric", timeZone: "UTC" });
  return Object.fromEntries(days.map((day) => [day.toISOString().slice(0, 7), name(day)]));
}

export function Billing() {
  const [options] = useState(months);
  const [month, setMonth] = useState(Object.keys(options)[0]!);
  const projects = useApi<Project[]>("/v1/projects").data;
  return (
    <Section
      title="Balance and statement"
      text="What your messages cost, in all your shops. Failed and refused ones are free."
      action={<Select bare label="Month" options={options} value={month} onChange={setMonth} />}
    >
      <Loaded from={useApi<Statement>(`/v1/statement?month=${month}`)}>
        {({ account, grants, runs, charged_micros }) => (
          <>
            <Figures
              of={{
                ...(account && { Balance: dollars(account.balance_micros) }),
                Spent: dollars(charged_micros),
                Runs: number(runs.length),
              }}
            />
            {!account && (
              <p className="faint">This server keeps no balance: your model provider bills you directly.</p>
            )}
            {grants.map(({ id, micros, at }) => (
              <p key={id}>
                {dollars(micros)} was added on {moment(at)}.
              </p>
            ))}
            {runs.length === 0 ? (
              <Empty
                icon={ReceiptText}
                title="Nothing in this month"
                text="Each message is listed here with its cost."
              />
            ) : (
              <Table
                columns={["When", "Shop", "Result", "Charged"]}
                isFigure={(column) => column === 3}
                rows={runs.map(({ run, at, project, settled }) => [
                  moment(at),
                  projects?.find(({ id }) => id === project)?.name ?? "–",
                  <RunStatus key={run} status={settled?.status ?? "running"} />,
                  settled ? dollars(settled.charged_micros) : "–",
                ])}
              />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
