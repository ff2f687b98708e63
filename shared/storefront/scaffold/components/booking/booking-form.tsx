import { Button, ButtonLink } from "@/components/ui/button";
import { Chip, Field, TextArea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/page";
import { book } from "@/lib/actions/booking";
import { freeSlots, type Service } from "@/lib/booking";
import { dayOf, formatDate, formatDay, formatNumber, timeZone } from "@/lib/format";
import { t } from "@/lib/i18n";
import { withQuery } from "@/lib/query";

export async function BookingForm({ service, wantedDay }: { service: Service; wantedDay?: string }) {
  const slots = Map.groupBy(await freeSlots(service), (slot) => dayOf(slot.starts_at));
  const days = [...slots.keys()];
  if (days.length === 0) {
    return (
      <Empty message={t.booking.noSlots}>
        <ButtonLink href="/contact">{t.nav.contact}</ButtonLink>
      </Empty>
    );
  }
  const day = wantedDay && slots.has(wantedDay) ? wantedDay : days[0];

  return (
    <Form
      action={book}
      values={{ service_id: service.id }}
      className="grid items-start gap-10 lg:grid-cols-[1fr_24rem] lg:gap-x-16"
    >
      <div className="grid min-w-0 gap-10">
        <nav aria-label={t.booking.chooseDay} className="min-w-0">
          <h2 className="mb-4 text-subtitle">{t.booking.chooseDay}</h2>
          <div className="-m-1 flex gap-2 overflow-x-auto p-1 sm:grid sm:grid-cols-7">
            {days.map((offered) => (
              <DayLink key={offered} service={service} day={offered} isCurrent={offered === day} />
            ))}
          </div>
        </nav>
        <fieldset className="grid grid-cols-3 gap-2 sm:grid-cols-4">
          <legend className="mb-4">
            <h2 className="text-subtitle">{formatDay(day, { weekday: "long", day: "numeric", month: "long" })}</h2>
            <span className="text-sm text-muted-foreground">{t.booking.timesIn(timeZone.replaceAll("_", " "))}</span>
          </legend>
          {slots.get(day)?.map((slot) => (
            <Chip key={slot.starts_at} name="starts_at" value={new Date(slot.starts_at).toISOString()}>
              {formatDate(slot.starts_at, { timeStyle: "short" })}
              {service.capacity > 1 && <span className="text-xs">{t.booking.places(formatNumber(slot.places))}</span>}
            </Chip>
          ))}
        </fieldset>
      </div>

      <div className="grid gap-4 rounded-card bg-muted p-6 sm:p-8">
        <h2 className="text-subtitle">{t.checkout.contact}</h2>
        <Field label={t.fields.name} name="name" autoComplete="name" required maxLength={200} />
        <Field label={t.fields.email} name="email" type="email" autoComplete="email" required />
        <Field label={t.form.optional(t.fields.phone)} name="phone" type="tel" autoComplete="tel" maxLength={40} />
        <TextArea label={t.form.optional(t.fields.note)} name="note" rows={2} maxLength={1000} />
        <Button className="mt-2">{t.booking.confirm}</Button>
        {service.price_minor > 0 && <p className="text-center text-sm text-muted-foreground">{t.booking.payLater}</p>}
      </div>
    </Form>
  );
}

function DayLink({ service, day, isCurrent }: { service: Service; day: string; isCurrent: boolean }) {
  return (
    <Link
      href={withQuery("/book", { service: service.slug, day })}
      replace
      scroll={false}
      aria-current={isCurrent ? "date" : undefined}
      className="grid min-w-18 justify-items-center rounded-card border border-border px-1 py-3 text-xs transition hover:border-foreground aria-[current]:border-foreground aria-[current]:bg-foreground aria-[current]:text-background sm:min-w-0"
    >
      <span>{formatDay(day, { weekday: "short" })}</span>
      <span className="text-xl font-medium">{formatDay(day, { day: "numeric" })}</span>
      <span>{formatDay(day, { month: "short" })}</span>
    </Link>
  );
}
