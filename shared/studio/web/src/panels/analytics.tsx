import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { useApi } from "../api/client";
import type { Report } from "../api/types";
import { count, money, number, words } from "../format";
import { Select } from "../ui/forms";
import { Figures, Section } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";
import { Bars, Columns } from "./charts";

const REPORTS = {
  top_products: "Best sellers",
  orders: "Orders by status",
  coupons: "Coupons",
  bookings: "Bookings",
  low_stock: "Low stock",
};
const PERIODS = {
  last_7_days: "Last 7 days",
  last_30_days: "Last 30 days",
  this_month: "This month",
  last_month: "Last month",
  this_year: "This year",
  all_time: "All time",
};

const amount = ({ currency, decimals }: Report, minor: number) => money(minor / 10 ** decimals, currency);

export function Analytics() {
  const { api, site } = useDesk();
  const [period, setPeriod] = useState<keyof typeof PERIODS>("last_30_days");
  const [kind, setKind] = useState<keyof typeof REPORTS>("top_products");
  const path = (report: string) =>
    site?.head ? `${api}/analytics?${new URLSearchParams({ report, period })}` : null;
  const sales = useApi<Report>(path("sales"));
  const detail = useApi<Report>(path(kind));
  if (!site?.head)
    return (
      <Empty
        icon={ChartColumn}
        title="No shop yet"
        text="Sales and orders are charted here once there is one."
      />
    );
  return (
    <>
      <Section
        title="Sales"
        text="With tax and shipping, less refunds."
        action={<Select bare label="Period" options={PERIODS} value={period} onChange={setPeriod} />}
      >
        <Loaded from={sales}>{(report) => <Sales report={report} />}</Loaded>
      </Section>
      <Section
        title={REPORTS[kind]}
        action={<Select bare label="Report" options={REPORTS} value={kind} onChange={setKind} />}
      >
        <Loaded from={detail}>
          {(report) =>
            report.rows.length === 0 ? (
              <p className="faint">There are none.</p>
            ) : (
              <Bars
                points={report.rows.map((row) => ({
                  label: kind === "orders" ? words(row.label) : row.label,
                  value: row.count,
                  text: [number(row.count), row.amount_minor !== null && amount(report, row.amount_minor)]
                    .filter(Boolean)
                    .join(" · "),
                }))}
              />
            )
          }
        </Loaded>
      </Section>
    </>
  );
}

function Sales({ report }: { report: Report }) {
  const { rows, orders, revenue_minor, is_test, in_other_currencies } = report;
  const points = rows.map(({ label, count: sold, amount_minor }) => ({
    label,
    value: amount_minor ?? 0,
    text: `${amount(report, amount_minor ?? 0)} from ${count(sold, "order")}`,
  }));
  return (
    <>
      <Figures
        of={{
          Sales: amount(report, revenue_minor),
          Orders: number(orders),
          "Average order": orders ? amount(report, revenue_minor / orders) : "–",
        }}
      />
      {orders === 0 ? (
        <Empty
          icon={ChartColumn}
          title="No sales in this period"
          text="Place a test order in the preview to see it here."
        />
      ) : (
        <Columns points={points} scale={(minor) => amount(report, minor)} />
      )}
      {is_test && orders > 0 && (
        <p className="faint">These are test orders. They stop counting once there is a real one.</p>
      )}
      {in_other_currencies > 0 && (
        <p className="faint">Left out: {count(in_other_currencies, "order")} in another currency.</p>
      )}
    </>
  );
}
