import { Button, ButtonLink } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Page } from "@/components/ui/page";
import { cancel } from "@/lib/actions/booking";
import { type Booking, canCancel } from "@/lib/booking";
import { formatDate } from "@/lib/format";
import { t } from "@/lib/i18n";

export function BookingDetails({ booking }: { booking: Booking }) {
  const isConfirmed = booking.status === "confirmed";
  return (
    <Page
      title={isConfirmed ? t.booking.confirmed : t.booking.cancelled}
      intro={isConfirmed ? t.order.keepLink : undefined}
      narrow
    >
      <div className="grid gap-2 rounded-card border border-border bg-surface p-6 sm:p-8">
        <h2 className="text-subtitle">{booking.service_name}</h2>
        <p className="text-lg">{formatDate(booking.starts_at, { dateStyle: "full", timeStyle: "short" })}</p>
        <p className="text-muted-foreground">
          {booking.name} · {booking.email}
        </p>
      </div>
      <div className="mt-8 flex flex-wrap items-center gap-4">
        <ButtonLink href="/">{t.nav.home}</ButtonLink>
        {canCancel(booking) && (
          <Form action={cancel} values={{ id: booking.id }} confirm={t.form.sure}>
            <Button variant="danger">{t.booking.cancel}</Button>
          </Form>
        )}
      </div>
    </Page>
  );
}
