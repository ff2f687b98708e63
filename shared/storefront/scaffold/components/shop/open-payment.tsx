import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { abandonPayment } from "@/lib/actions/checkout";
import { readCookie } from "@/lib/cart";
import { t } from "@/lib/i18n";
import { getOrder } from "@/lib/orders";

/** For a buyer who left Stripe's page by the browser's back button: their own order still holds the stock. */
export async function OpenPayment() {
  const order = await getOrder(await readCookie("order"));
  if (!order || order.status === "expired" || order.status === "cancelled") return null;
  const isOpen = order.status === "pending";

  return (
    <Notice className="mb-8">
      <form action={abandonPayment} className="flex flex-wrap items-center justify-between gap-3">
        <p>{isOpen ? t.cart.paymentOpen : `${t.order.title(order.number)} · ${t.order.paid}`}</p>
        <Button variant="secondary">{isOpen ? t.cart.startOver : t.order.view}</Button>
      </form>
    </Notice>
  );
}
