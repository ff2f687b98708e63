import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import { readQuantities } from "@/lib/cart";
import { formatNumber } from "@/lib/format";
import { t } from "@/lib/i18n";
import { sum } from "@/lib/pricing";

export async function CartLink() {
  const count = sum([...(await readQuantities()).values()]);
  return (
    <Link href="/cart" className="relative grid size-11 place-items-center">
      <Icon name="bag" className="size-6" />
      <span className="sr-only">{t.nav.cart}</span>
      {count > 0 && (
        <span className="absolute end-0 top-0 grid h-5 min-w-5 place-items-center rounded-full bg-primary px-1 text-xs font-medium text-primary-foreground">
          {formatNumber(count)}
        </span>
      )}
    </Link>
  );
}
