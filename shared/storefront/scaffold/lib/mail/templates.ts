import { type Booking, getBooking } from "@/lib/booking";
import { formatDateTime, formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";
import { addressLines, getOrder, itemName, type Order, paymentLabel, statusLabel, totalRows } from "@/lib/orders";
import { policyLinks } from "@/lib/policies";
import { type Seller, sellerLines } from "@/lib/settings";
import { site } from "@/lib/site";
import { serviceDb } from "@/lib/supabase/service";

// Plain text, so that nothing a visitor typed can become markup.

export interface Mail {
  customer: string;
  subject: string;
  paragraphs: string[];
}

type Template<Subject> = (subject: Subject, seller: Seller) => [headline: string, ...paragraphs: string[]];

const ORDER_MAILS: Record<string, Template<Order>> = {
  order_confirmed: (order, seller) => [
    t.order.thanks,
    ...orderDetails(order),
    orderLink(order),
    policyLinks.map(({ label, href }) => `${label}: ${site.url}${href}`).join("\n"),
    sellerLines(seller).join("\n"),
  ],
  order_shipped: (order) => [
    statusLabel(order),
    order.tracking && `${t.fields.tracking}: ${order.tracking}`,
    orderLink(order),
  ],
  order_cancelled: (order) => [t.order.status.cancelled, orderLink(order)],
  order_refunded: (order) => [
    t.totals.refunded,
    t.mail.refunded(formatMoney(order.refunded_minor, order.currency)),
    orderLink(order),
  ],
  order_withdrawn: (order) => [t.mail.withdrawal, withdrawalReceipt(order), ...orderDetails(order), orderLink(order)],
  owner_order: (order) => [t.mail.newOrder, ...orderDetails(order), `${site.url}/admin/orders/${order.id}`],
  owner_withdrawal: (order) => [t.mail.withdrawal, withdrawalReceipt(order), `${site.url}/admin/orders/${order.id}`],
};

const BOOKING_MAILS: Record<string, Template<Booking>> = {
  booking_confirmed: (booking) => [t.booking.confirmed, `${site.url}/book?booking=${booking.id}`],
  booking_cancelled: () => [t.booking.cancelled, `${site.url}/book`],
  owner_booking: (booking) => [
    t.mail.newBooking,
    booking.name,
    booking.phone,
    booking.note,
    `${site.url}/admin/bookings`,
  ],
  owner_booking_cancelled: (booking) => [t.booking.cancelled, booking.name],
};

/** Null if the order, booking or message no longer exists. */
export async function compose(kind: string, id: string, seller: Seller): Promise<Mail | null> {
  if (kind in ORDER_MAILS) {
    const order = await getOrder(id);
    return order && addressed(order, t.order.title(order.number), ORDER_MAILS[kind](order, seller));
  }
  if (kind in BOOKING_MAILS) {
    const booking = await getBooking(id);
    if (!booking) return null;
    return addressed(
      booking,
      `${booking.service_name}, ${formatDateTime(booking.starts_at)}`,
      BOOKING_MAILS[kind](booking, seller),
    );
  }
  if (kind === "owner_message") {
    const { data: message } = await serviceDb().from("messages").select().eq("id", id).maybeSingle().throwOnError();
    return message && addressed(message, message.name, [t.mail.newMessage, message.body]);
  }
  throw new Error(`No template for mail of kind ${kind}.`);
}

function addressed(about: { email: string; is_test?: boolean }, title: string, [headline, ...rest]: string[]): Mail {
  return {
    customer: about.email,
    subject: `${about.is_test ? `[${t.order.test}] ` : ""}${headline} · ${title}`,
    paragraphs: [headline, title, ...rest, site.name],
  };
}

function orderDetails(order: Order): string[] {
  const items = order.order_items.map(
    (item) =>
      `${item.quantity} × ${itemName(item)}: ${formatMoney(item.unit_price_minor * item.quantity, order.currency)}`,
  );
  return [
    items.join("\n"),
    totalRows(order)
      .map(({ label, amount }) => `${label}: ${amount}`)
      .join("\n"),
    paymentLabel(order),
    [order.shipping_name, ...addressLines(order)].join("\n"),
    order.note,
  ];
}

function withdrawalReceipt(order: Order): string {
  return order.withdrawn_at ? t.withdrawal.received(formatDateTime(order.withdrawn_at)) : "";
}

function orderLink(order: Order): string {
  return `${site.url}/orders/${order.id}`;
}
