import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { BookingDetails } from "@/components/booking/booking-details";
import { BookingForm } from "@/components/booking/booking-form";
import { ServiceCard, serviceTerms } from "@/components/service-card";
import { Empty, Page } from "@/components/ui/page";
import { getBooking, listServices } from "@/lib/booking";
import { t } from "@/lib/i18n";
import { firstValues } from "@/lib/query";
import { pageMetadata } from "@/lib/seo";

const seo = { title: t.nav.book };

export async function generateMetadata({ searchParams }: PageProps<"/book">): Promise<Metadata> {
  const isPrivate = "booking" in (await searchParams);
  return { ...pageMetadata({ ...seo, path: "/book" }), ...(isPrivate && { robots: { index: false } }) };
}

export default async function BookPage({ searchParams }: PageProps<"/book">) {
  const query = firstValues(await searchParams);
  if (query.booking) return <BookingDetails booking={(await getBooking(query.booking)) ?? notFound()} />;

  const services = await listServices();
  const service = services.length === 1 ? services[0] : services.find(({ slug }) => slug === query.service);
  if (service) {
    return (
      <Page title={service.name} eyebrow={serviceTerms(service)} intro={service.description}>
        <BookingForm service={service} wantedDay={query.day} />
      </Page>
    );
  }

  return (
    <Page title={t.nav.book}>
      <h2 className="sr-only">{t.booking.services}</h2>
      {services.length === 0 && <Empty message={t.booking.noSlots} />}
      <div className="grid gap-6 sm:grid-cols-2 lg:grid-cols-3">
        {services.map((offered) => (
          <ServiceCard key={offered.id} service={offered} />
        ))}
      </div>
    </Page>
  );
}
