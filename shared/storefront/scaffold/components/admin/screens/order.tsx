import { notFound } from "next/navigation";
import { Panel, Screen } from "@/components/admin/screen";
import { OrderSummary } from "@/components/shop/totals";
import { Button, ButtonLink } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { cancelOrder, issueInvoice, markPaid, refundOrder, restockOrder, shipOrder } from "@/lib/admin/actions/orders";
import { formatDateTime } from "@/lib/format";
import { t } from "@/lib/i18n";
import { toDecimal } from "@/lib/money";
import { addressLines, getOrder, isSale, type Order } from "@/lib/orders";
import { OrderBadges } from "./orders";

const texts = t.admin.order;

export async function OrderDetails({ id }: { id: string }) {
  const order = (await getOrder(id)) ?? notFound();

  return (
    <Screen
      title={t.order.title(order.number)}
      back={{ href: "/admin/orders", label: t.admin.sections.orders }}
      actions={<Actions order={order} />}
    >
      <div className="flex flex-wrap items-center gap-2">
        <OrderBadges order={order} />
        <span className="text-sm text-muted-foreground">{formatDateTime(order.created_at)}</span>
      </div>
      {order.withdrawn_at && <Notice>{t.withdrawal.received(formatDateTime(order.withdrawn_at))}</Notice>}
      <div className="grid items-start gap-6 xl:grid-cols-[3fr_2fr]">
        <div className="grid gap-6">
          <Panel>
            <OrderSummary order={order} />
          </Panel>
          <Panel title={texts.customer}>
            <p className="whitespace-pre-line">{addressLines(order).join("\n")}</p>
            <p className="grid justify-items-start wrap-anywhere">
              <a href={`mailto:${encodeURIComponent(order.email)}`} className="link">
                {order.email}
              </a>
              <bdi>{order.phone}</bdi>
            </p>
            {order.note && <Notice className="whitespace-pre-line">{order.note}</Notice>}
          </Panel>
        </div>
        <div className="grid gap-6">
          <Delivery order={order} />
          <Payment order={order} />
        </div>
      </div>
    </Screen>
  );
}

function Actions({ order }: { order: Order }) {
  const values = { id: order.id };
  return (
    <>
      {(order.status === "pending" || order.status === "confirmed") && (
        <Form action={cancelOrder} values={values} confirm={texts.cancelQuestion}>
          <Button variant="danger">{texts.cancel}</Button>
        </Form>
      )}
      {order.invoice_number !== null && (
        <ButtonLink href={`/admin/invoice/${order.id}`} variant="secondary">
          {t.admin.invoice.title}
        </ButtonLink>
      )}
      {order.invoice_number === null && isSale(order) && (
        <Form action={issueInvoice} values={values}>
          <Button variant="secondary">{t.admin.invoice.issue}</Button>
        </Form>
      )}
    </>
  );
}

function Delivery({ order }: { order: Order }) {
  const values = { id: order.id };
  const shipLabel = order.is_pickup ? t.order.readyForPickup : texts.ship;
  return (
    <Panel title={t.checkout.delivery}>
      <p>{order.shipping_name}</p>
      {isSale(order) && (
        <Form action={shipOrder} values={values} className="grid gap-3">
          {!order.is_pickup && (
            <Field label={t.form.optional(t.fields.tracking)} name="tracking" defaultValue={order.tracking} />
          )}
          {order.status === "confirmed" ? (
            <Button>{shipLabel}</Button>
          ) : (
            !order.is_pickup && <Button variant="secondary">{t.admin.save}</Button>
          )}
        </Form>
      )}
      {order.restocked_at && <p className="text-sm text-muted-foreground">{texts.restocked}</p>}
      {order.status === "shipped" && !order.restocked_at && (
        <Form action={restockOrder} values={values} confirm={t.form.sure} className="grid">
          <Button variant="quiet">{texts.restock}</Button>
        </Form>
      )}
    </Panel>
  );
}

function Payment({ order }: { order: Order }) {
  const isCard = order.payment_method === "card";
  const refundable = toDecimal(order.total_minor - order.refunded_minor, order.currency);
  return (
    <Panel title={t.checkout.payment}>
      <p>{t.checkout.methods[isCard ? "card" : "on_delivery"]}</p>
      {!isCard && !order.paid_at && isSale(order) && (
        <Form action={markPaid} values={{ id: order.id }} className="grid">
          <Button variant="secondary">{texts.markPaid}</Button>
        </Form>
      )}
      {order.paid_at && order.refunded_minor < order.total_minor && (
        <Form
          action={refundOrder}
          values={{ id: order.id, refunded: order.refunded_minor }}
          confirm={t.form.sure}
          className="grid gap-3"
        >
          <Field
            key={refundable}
            label={`${t.fields.amount} (${order.currency})`}
            hint={isCard ? undefined : texts.refundByHand}
            name="amount"
            type="number"
            step="any"
            min={0}
            max={refundable}
            defaultValue={refundable}
            required
          />
          <Button variant="secondary">{texts.refund}</Button>
        </Form>
      )}
    </Panel>
  );
}
