export interface SiteLink {
  label: string;
  href: string;
}

export interface Site {
  name: string;
  tagline: string;
  description: string;
  type: "shop" | "booking" | "portfolio" | "blog";
  /** Picks the interface text, such as "fr". */
  language: string;
  /** Formats numbers and dates, such as "fr-BE". */
  locale: string;
  dir: "ltr" | "rtl";
  /** Prices are stored as plain amounts, so changing this does not convert them. */
  currency: string;
  /** The seller's. */
  country?: string;
  timeZone?: string;
  url: string;
  /** Shown in place of the name. */
  logo?: string;
  nav: SiteLink[];
  social: SiteLink[];
  business: {
    legalName?: string;
    address?: string;
    email?: string;
    phone?: string;
    registration?: string;
    vatId?: string;
  };
  /** The sitemap's fixed pages. Products and posts are added to them. */
  pages?: string[];
  /** What a link to the site shows, where the page has no picture of its own. */
  shareImage?: string;
  /** The home pages of this site in other languages, by language tag. */
  translations?: Record<string, string>;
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
  url: (process.env.NEXT_PUBLIC_SITE_URL || "http://localhost:3000").replace(/\/$/, ""),
  nav: [],
  social: [],
  business: {},
  pages: ["/", "/contact", "/shop"],
};
