import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import type { Service } from "@/lib/booking";
import { formatMinutes, formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";
import { withQuery } from "@/lib/query";

export function serviceTerms(service: Service): string {
  const duration = formatMinutes(service.duration_minutes);
  return service.price_minor > 0 ? `${duration} · ${formatMoney(service.price_minor)}` : duration;
}

export function ServiceCard({ service }: { service: Service }) {
  return (
    <Link
      href={withQuery("/book", { service: service.slug })}
      className="flex h-full flex-col items-start gap-3 rounded-card border border-border bg-surface p-6 text-start transition hover:border-foreground sm:p-8"
    >
      <p className="flex items-center gap-3 text-sm text-muted-foreground">
        {serviceTerms(service)}
        {service.is_sample && <Badge>{t.product.sample}</Badge>}
      </p>
      <h3 className="text-subtitle">{service.name}</h3>
      <p className="mb-3 flex-1 text-muted-foreground">{service.description}</p>
      <span className={buttonClass("secondary")}>{t.nav.book}</span>
    </Link>
  );
}
