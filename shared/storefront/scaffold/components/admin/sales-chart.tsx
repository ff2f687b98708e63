import { formatDay, formatMoney } from "@/lib/format";

export function SalesChart({ days }: { days: { day: string; revenue_minor: number }[] }) {
  const peak = Math.max(...days.map((day) => day.revenue_minor));
  const short = (day: string) => formatDay(day, { day: "numeric", month: "short" });

  return (
    <div className="text-xs text-muted-foreground">
      <p className="border-b border-dashed border-border pb-1 tabular-nums">{formatMoney(peak)}</p>
      <ol className="flex h-40 gap-0.5 border-b border-border sm:gap-1.5">
        {days.map(({ day, revenue_minor }) => {
          const label = `${short(day)}: ${formatMoney(revenue_minor)}`;
          return (
            <li key={day} title={label} className="relative flex flex-1 items-end hover:bg-muted">
              <span className="sr-only">{label}</span>
              <span
                className={`min-h-0.5 w-full rounded-t-xs ${revenue_minor > 0 ? "bg-primary" : "bg-border"}`}
                style={{ height: `${(100 * revenue_minor) / (peak || 1)}%` }}
              />
            </li>
          );
        })}
      </ol>
      <p aria-hidden className="mt-2 flex justify-between">
        {[0, days.length >> 1, days.length - 1].map((index) => (
          <span key={index}>{short(days[index].day)}</span>
        ))}
      </p>
    </div>
  );
}
