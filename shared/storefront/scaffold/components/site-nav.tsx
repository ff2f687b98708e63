import Image from "next/image";
import { CartLink } from "@/components/cart-link";
import { MobileMenu } from "@/components/mobile-menu";
import { Link } from "@/components/ui/link";
import { t } from "@/lib/i18n";
import { policyLinks } from "@/lib/policies";
import { getSettings } from "@/lib/settings";
import { site, type Site, type SiteLink } from "@/lib/site";
import { phoneLink } from "@/lib/text";

const firstLinks: Record<Site["type"], SiteLink[]> = {
  shop: [{ label: t.nav.shop, href: "/shop" }],
  booking: [{ label: t.nav.book, href: "/book" }],
  blog: [{ label: t.nav.blog, href: "/blog" }],
  portfolio: [],
};

const unlisted = (link: SiteLink) => !site.nav.some(({ href }) => href === link.href);

/** The menu in lib/site.ts, with the pages that no site should be without. */
export const mainLinks: SiteLink[] = [
  ...firstLinks[site.type].filter(unlisted),
  ...site.nav,
  ...[{ label: t.nav.contact, href: "/contact" }].filter(unlisted),
];

export function Brand({ className = "text-2xl" }: { className?: string }) {
  return (
    <Link href="/" className={`heading min-w-0 ${className}`}>
      {site.logo ? (
        <Image
          src={site.logo}
          alt={site.name}
          width={160}
          height={40}
          unoptimized
          loading="eager"
          className="h-[1.6em] w-auto max-w-full"
        />
      ) : (
        site.name
      )}
    </Link>
  );
}

export function Links({ links, className }: { links: SiteLink[]; className: string }) {
  return (
    <ul className={className}>
      {links.map((link, index) => (
        <li key={index}>
          <Link href={link.href} className="inline-block py-1.5 underline-offset-8 hover:underline">
            {link.label}
          </Link>
        </li>
      ))}
    </ul>
  );
}

/** The main links on a wide screen. `HeaderTools` has them on a narrow one. */
export function WideNav({ className }: { className: string }) {
  return (
    <nav aria-label={t.nav.menu} className="max-lg:hidden">
      <Links links={mainLinks} className={`flex flex-wrap ${className}`} />
    </nav>
  );
}

export function HeaderTools({ className = "" }: { className?: string }) {
  return (
    <div className={`flex shrink-0 items-center justify-end gap-1 ${className}`}>
      {site.type === "shop" && <CartLink />}
      <MobileMenu links={mainLinks} openLabel={t.nav.menu} closeLabel={t.nav.close} />
    </div>
  );
}

/** Whichever contact details the owner has given. */
export async function Address({ className }: { className: string }) {
  const { address, email, phone } = (await getSettings()).seller;
  if (!address && !email && !phone) return null;
  return (
    <address className={`grid gap-1.5 not-italic ${className}`}>
      {address && <p className="whitespace-pre-line">{address}</p>}
      {email && (
        <a href={`mailto:${email}`} className="hover:underline">
          {email}
        </a>
      )}
      {phone && (
        <a href={phoneLink(phone)} className="hover:underline">
          <bdi dir="ltr">{phone}</bdi>
        </a>
      )}
    </address>
  );
}

export async function SmallPrint({ className }: { className: string }) {
  const { seller } = await getSettings();
  return (
    <div className={`flex flex-wrap items-center gap-x-8 gap-y-2 text-sm text-muted-foreground ${className}`}>
      <p>
        © {new Date().getFullYear()} {seller.legal_name || site.name}
      </p>
      <Links links={policyLinks} className="flex flex-wrap gap-x-6" />
    </div>
  );
}
