import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { RenewSession } from "@/components/admin/renew-session";
import type { ScreenProps } from "@/components/admin/screen";
import { Bookings } from "@/components/admin/screens/bookings";
import { Invoice } from "@/components/admin/screens/invoice";
import { Messages } from "@/components/admin/screens/messages";
import { OrderDetails } from "@/components/admin/screens/order";
import { Orders } from "@/components/admin/screens/orders";
import { Overview } from "@/components/admin/screens/overview";
import { NewProduct, ProductEditor } from "@/components/admin/screens/product";
import { Products } from "@/components/admin/screens/products";
import { RecordEditor, Records } from "@/components/admin/screens/records";
import { Policies, Settings } from "@/components/admin/screens/settings";
import { Shell } from "@/components/admin/shell";
import { SignIn } from "@/components/admin/sign-in";
import { isRecordKey } from "@/lib/admin/records";
import { isAdmin, openSession } from "@/lib/admin/session";
import { t } from "@/lib/i18n";
import { firstValues } from "@/lib/query";
import { isUuid } from "@/lib/text";

export const metadata: Metadata = { title: t.admin.title, robots: { index: false }, referrer: "same-origin" };

/** The whole back office is this one route, so no screen can be reached without the check below. */
export default async function AdminPage({ params, searchParams }: PageProps<"/admin/[[...path]]">) {
  const [section = "", id, ...rest] = (await params).path ?? [];
  const query = firstValues(await searchParams);
  const { db, needsRenewal } = await openSession();
  if (query.token || !(await isAdmin(db))) return <SignIn token={query.token} />;

  const props = { db, query };
  const screen = id === undefined ? listScreen(section, props) : itemScreen(section, id, props);
  if (!screen || rest.length > 0) notFound();

  return (
    <Shell section={section}>
      {needsRenewal() && <RenewSession />}
      {screen}
    </Shell>
  );
}

function listScreen(section: string, props: ScreenProps): ReactNode {
  switch (section) {
    case "":
      return <Overview {...props} />;
    case "orders":
      return <Orders {...props} />;
    case "products":
      return <Products {...props} />;
    case "bookings":
      return <Bookings {...props} />;
    case "messages":
      return <Messages {...props} />;
    case "policies":
      return <Policies {...props} />;
    case "settings":
      return <Settings {...props} />;
    default:
      return isRecordKey(section) && <Records type={section} {...props} />;
  }
}

function itemScreen(section: string, id: string, props: ScreenProps): ReactNode {
  if (id !== "new" && !isUuid(id)) return null;
  switch (section) {
    case "orders":
      return <OrderDetails id={id} />;
    case "invoice":
      return <Invoice id={id} />;
    case "products":
      return id === "new" ? <NewProduct /> : <ProductEditor id={id} {...props} />;
    default:
      return isRecordKey(section) && <RecordEditor type={section} id={id === "new" ? undefined : id} {...props} />;
  }
}
