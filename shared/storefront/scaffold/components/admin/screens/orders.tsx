import Form from "next/form";
import { List, ListRow, PAGE_SIZE, Panel, Screen, type ScreenProps } from "@/components/admin/screen";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Pagination } from "@/components/ui/pagination";
import { SearchBox } from "@/components/ui/search-box";
import { Tabs } from "@/components/ui/tabs";
import type { Tables } from "@/lib/database.types";
import { formatDateTime, formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";
import { statusLabel } from "@/lib/orders";
import { pageNumber, pageRange, toPage, withQuery } from "@/lib/query";
import { words } from "@/lib/text";

export async function Orders({ db, query }: ScreenProps) {
  let orders = db.from("orders").select();
  orders = query.status ? orders.eq("status", query.status) : orders.neq("status", "expired");
  for (const word of words(query.q ?? "").slice(0, 8)) {
    orders = orders.or(
      `name.ilike.%${word}%,email.ilike.%${word}%${/^\d{1,9}$/.test(word) ? `,number.eq.${word}` : ""}`,
    );
  }
  const { data } = await orders
    .order("number", { ascending: false })
    .range(...pageRange(pageNumber(query), PAGE_SIZE))
    .throwOnError();
  const { rows, hasMore } = toPage(data, PAGE_SIZE);

  const tabs = Object.entries({ "": t.catalog.all, ...t.order.status, confirmed: t.admin.toShip }).map(
    ([status, label]) => ({
      label,
      href: withQuery("/admin/orders", { status }),
      isCurrent: status === (query.status ?? ""),
    }),
  );

  return (
    <Screen title={t.admin.sections.orders} actions={<Export />}>
      <Tabs label={t.fields.status} tabs={tabs} />
      <Form action="/admin/orders" role="search">
        {query.status && <input type="hidden" name="status" value={query.status} />}
        <SearchBox value={query.q} />
      </Form>
      <OrderList orders={rows} />
      <Pagination path="/admin/orders" query={query} hasMore={hasMore} />
    </Screen>
  );
}

/** With no dates, every order. */
function Export() {
  return (
    <details className="relative">
      <summary className={buttonClass("secondary")}>{t.admin.export}</summary>
      <form action="/admin/export" className="absolute end-0 z-10 mt-2 w-64 shadow-lg">
        <Panel>
          <Field label={t.form.optional(t.fields.first_day)} name="first_day" type="date" />
          <Field label={t.form.optional(t.fields.last_day)} name="last_day" type="date" />
          <Button>{t.admin.export}</Button>
        </Panel>
      </form>
    </details>
  );
}

export function OrderList({ orders }: { orders: Tables<"orders">[] }) {
  return (
    <List>
      {orders.map((order) => (
        <ListRow
          key={order.id}
          href={`/admin/orders/${order.id}`}
          title={`${order.number} · ${order.name}`}
          detail={formatDateTime(order.created_at)}
          badges={<OrderBadges order={order} />}
          end={formatMoney(order.total_minor, order.currency)}
        />
      ))}
    </List>
  );
}

export function OrderBadges({ order }: { order: Tables<"orders"> }) {
  return (
    <>
      {order.is_test && <Badge>{t.order.test}</Badge>}
      {order.withdrawn_at && <Badge tone="danger">{t.mail.withdrawal}</Badge>}
      {order.refunded_minor > 0 && <Badge tone="danger">{t.totals.refunded}</Badge>}
      {order.paid_at ? <Badge tone="success">{t.order.paid}</Badge> : <Badge>{t.order.unpaid}</Badge>}
      {order.status === "confirmed" ? (
        <Badge tone="accent">{t.admin.toShip}</Badge>
      ) : (
        <Badge>{statusLabel(order)}</Badge>
      )}
    </>
  );
}
