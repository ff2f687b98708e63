import { decimalsOf } from "@/lib/money";
import { site } from "@/lib/site";

export const timeZone = site.timeZone ?? "UTC";

export function formatMoney(minor: number, currency = site.currency): string {
  const decimals = decimalsOf(currency);
  const style = { style: "currency", currency, maximumFractionDigits: decimals } as const;
  return (minor / 10 ** decimals).toLocaleString(site.locale, style);
}

export function formatNumber(value: number): string {
  return value.toLocaleString(site.locale);
}

export function formatPercent(percent: number): string {
  return (percent / 100).toLocaleString(site.locale, { style: "percent", maximumFractionDigits: 3 });
}

export function formatMinutes(minutes: number): string {
  return minutes.toLocaleString(site.locale, { style: "unit", unit: "minute" });
}

export function formatDate(iso: string, options: Intl.DateTimeFormatOptions = { dateStyle: "long" }): string {
  return new Date(iso).toLocaleString(site.locale, { timeZone, ...options });
}

export function formatDateTime(iso: string): string {
  return formatDate(iso, { dateStyle: "medium", timeStyle: "short" });
}

/** A calendar day such as 2027-03-14, which is the same day in every time zone. */
export function formatDay(day: string, options: Intl.DateTimeFormatOptions = { dateStyle: "medium" }): string {
  return formatDate(day, { ...options, timeZone: "UTC" });
}

/** The calendar day, in the site's time zone, on which a moment falls. */
export function dayOf(iso: string): string {
  return new Date(iso).toLocaleDateString("sv-SE", { timeZone });
}

/** The moment at which the site's clocks show this time on this day. */
export function momentOn(day: string, time: string): string {
  const withOffsetAt = (moment: Date): Date => {
    const zone = moment.toLocaleString("en", { timeZone, timeZoneName: "longOffset" });
    return new Date(`${day}T${time}${zone.split("GMT")[1] || "Z"}`);
  };
  // The first guess can lie on the other side of a change of the clocks.
  return withOffsetAt(withOffsetAt(new Date(`${day}T${time}Z`))).toISOString();
}
