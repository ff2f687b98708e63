import { List, ListRow, PAGE_SIZE, Screen, type ScreenProps } from "@/components/admin/screen";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Pagination } from "@/components/ui/pagination";
import { Tabs } from "@/components/ui/tabs";
import { cancel } from "@/lib/actions/booking";
import type { AdminDb } from "@/lib/admin/session";
import { type Booking, canCancel } from "@/lib/booking";
import { formatDateTime } from "@/lib/format";
import { t } from "@/lib/i18n";
import { pageNumber, pageRange, toPage } from "@/lib/query";

export function upcomingBookings(db: AdminDb) {
  return db
    .from("bookings")
    .select()
    .eq("status", "confirmed")
    .gt("ends_at", new Date().toISOString())
    .order("starts_at")
    .order("id");
}

export async function Bookings({ db, query }: ScreenProps) {
  const showsAll = query.show === "all";
  const bookings = showsAll
    ? db.from("bookings").select().order("starts_at", { ascending: false }).order("id")
    : upcomingBookings(db);
  const { data } = await bookings.range(...pageRange(pageNumber(query), PAGE_SIZE)).throwOnError();
  const { rows, hasMore } = toPage(data, PAGE_SIZE);
  const tabs = [
    { label: t.admin.upcoming, href: "/admin/bookings", isCurrent: !showsAll },
    { label: t.catalog.all, href: "/admin/bookings?show=all", isCurrent: showsAll },
  ];

  return (
    <Screen title={t.admin.sections.bookings}>
      <Tabs label={t.fields.status} tabs={tabs} />
      <BookingList bookings={rows} />
      <Pagination path="/admin/bookings" query={query} hasMore={hasMore} />
    </Screen>
  );
}

export function BookingList({ bookings }: { bookings: Booking[] }) {
  return (
    <List>
      {bookings.map((booking) => (
        <ListRow
          key={booking.id}
          title={`${formatDateTime(booking.starts_at)} · ${booking.service_name}`}
          detail={[booking.name, booking.email, booking.phone, booking.note].filter(Boolean).join(" · ")}
          badges={
            <>
              {booking.is_test && <Badge>{t.order.test}</Badge>}
              {booking.status === "cancelled" && <Badge tone="danger">{t.booking.cancelled}</Badge>}
            </>
          }
          end={
            canCancel(booking) && (
              <Form action={cancel} values={{ id: booking.id }} confirm={t.form.sure}>
                <Button variant="danger" className="max-sm:max-w-28">
                  {t.booking.cancel}
                </Button>
              </Form>
            )
          }
        />
      ))}
    </List>
  );
}
