import { SalesChart } from "@/components/admin/sales-chart";
import { Panel, Screen, type ScreenProps } from "@/components/admin/screen";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { launchChecklist, type Step } from "@/lib/admin/checklist";
import { formatMoney, formatNumber, timeZone } from "@/lib/format";
import { t } from "@/lib/i18n";
import { isLive } from "@/lib/mode";
import { sum } from "@/lib/pricing";
import { site } from "@/lib/site";
import { BookingList, upcomingBookings } from "./bookings";
import { OrderList } from "./orders";

export async function Overview({ db, query }: ScreenProps) {
  const [steps, stuck] = await Promise.all([
    launchChecklist(db),
    db
      .from("outbox")
      .select("last_error")
      .is("sent_at", null)
      .not("last_error", "is", null)
      .gt("next_attempt_at", new Date().toISOString())
      .limit(1)
      .throwOnError(),
  ]);
  const mailError = stuck.data.at(0)?.last_error;

  return (
    <Screen title={t.admin.sections.overview}>
      {mailError && <Notice className="text-danger">{t.admin.mailStuck(mailError)}</Notice>}
      {site.type === "shop" && <Sales db={db} query={query} />}
      {site.type === "booking" && <BookingList bookings={(await upcomingBookings(db).limit(8).throwOnError()).data} />}
      <Checklist steps={steps} />
    </Screen>
  );
}

async function Sales({ db }: ScreenProps) {
  const [{ data: days }, open] = await Promise.all([
    db.rpc("daily_sales", { days: 30, time_zone: timeZone, with_tests: !isLive }).throwOnError(),
    db
      .from("orders")
      .select("*", { count: "exact" })
      .eq("status", "confirmed")
      .order("number", { ascending: false })
      .limit(5)
      .throwOnError(),
  ]);
  const figures = [
    [t.admin.sales, formatMoney(sum(days.map((day) => day.revenue_minor)))],
    [t.admin.sections.orders, formatNumber(sum(days.map((day) => day.orders)))],
    [t.admin.toShip, formatNumber(open.count ?? 0)],
  ];

  return (
    <>
      <Panel title={t.admin.last30Days}>
        <dl className="mb-2 flex flex-wrap gap-x-12 gap-y-4">
          {figures.map(([label, figure]) => (
            <div key={label}>
              <dt className="text-sm text-muted-foreground">{label}</dt>
              <dd className="text-2xl font-semibold tabular-nums sm:text-3xl">{figure}</dd>
            </div>
          ))}
        </dl>
        <SalesChart days={days} />
      </Panel>
      {open.data.length > 0 && <OrderList orders={open.data} />}
    </>
  );
}

function Checklist({ steps }: { steps: Step[] }) {
  return (
    <Panel title={t.admin.checklist}>
      <ul className="grid gap-x-8 sm:grid-cols-2">
        {steps.map(({ label, href, isDone }) => (
          <li key={label}>
            <Link
              href={href}
              className={`flex min-h-11 items-center gap-3 hover:underline ${isDone ? "text-muted-foreground" : ""}`}
            >
              <span
                className={`grid size-6 shrink-0 place-items-center rounded-full ${isDone ? "bg-success text-background" : "border border-foreground/40"}`}
              >
                {isDone && <Icon name="check" className="size-4" />}
              </span>
              {label}
              {isDone && <span className="sr-only">{t.admin.done}</span>}
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
