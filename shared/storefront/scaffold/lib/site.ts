export interface SiteLink {
  label: string;
  href: string;
}

export interface Site {
  name: string;
  tagline: string;
  description: string;
  type: "shop" | "booking" | "portfolio" | "blog";
  language: string;
  locale: string;
  dir: "ltr" | "rtl";
  currency: string;
  country?: string;
  timeZone?: string;
  url: string;
  nav: SiteLink[];
  social: SiteLink[];
  business: { legalName?: string; address?: string; email?: string; phone?: string; registration?: string; vatId?: string };
}

export const site: Site = {
  name: "My shop",
  tagline: "Opening soon",
  description: "A new shop.",
  type: "shop",
  language: "en",
  locale: "en-US",
  dir: "ltr",
  currency: "USD",
  url: process.env.NEXT_PUBLIC_SITE_URL ?? "http://localhost:3000",
  nav: [],
  social: [],
  business: {},
};
