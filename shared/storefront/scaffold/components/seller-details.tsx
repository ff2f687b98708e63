import { t } from "@/lib/i18n";
import type { Seller } from "@/lib/settings";
import { phoneLink } from "@/lib/text";

/** Those of the named details that the owner has given. */
export function SellerDetails({ seller, show }: { seller: Seller; show: (keyof Seller)[] }) {
  const given = show.filter((name) => seller[name]);
  if (given.length === 0) return null;
  const links: Partial<Seller> = {
    email: `mailto:${seller.email}`,
    phone: phoneLink(seller.phone),
  };

  return (
    <dl className="grid content-start gap-5">
      {given.map((name) => (
        <div key={name}>
          <dt className="text-sm text-muted-foreground">{t.fields[name]}</dt>
          <dd className="mt-0.5 whitespace-pre-line">
            {links[name] ? (
              <a href={links[name]} dir="ltr" className="link">
                {seller[name]}
              </a>
            ) : (
              seller[name]
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
