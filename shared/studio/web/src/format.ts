const LOCALE = "en";

export const number = (value: number) => value.toLocaleString(LOCALE);

export const count = (value: number, noun: string) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const money = (amount: number, currency: string, maximumFractionDigits?: number) =>
  amount.toLocaleString(LOCALE, { style: "currency", currency, maximumFractionDigits });

/** A run often costs less than a cent, which should not read as nothing. */
export const dollars = (micros: number) => money(micros / 1e6, "USD", micros < 10_000 ? 4 : 2);

export const duration = (ms: number) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

export const moment = (at: number | string) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** `top_products` as "Top products". */
export const words = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const short = (commit: string) => commit.slice(0, 7);
