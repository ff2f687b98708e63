import { serviceTerms } from "@/components/service-card";
import { listServices } from "@/lib/booking";
import { SampleMark } from "./items";
import { Figure, Intro, ItemTitle, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const services = await listServices();
  if (services.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid gap-x-16 gap-y-10 md:grid-cols-2">
        <Figure of={content} seed="template" className="min-h-72 rounded-card" />
        <div className="md:py-8">
          <Intro content={content} />
          <ul className="mt-8 divide-y divide-border">
            {services.map((service) => (
              <li key={service.slug} className="relative flex flex-wrap items-baseline justify-between gap-x-6 py-5">
                <ItemTitle item={{ title: service.name, href: `/book?service=${service.slug}` }} />
                <p className="text-muted-foreground">
                  {serviceTerms(service)} <SampleMark of={service} />
                </p>
              </li>
            ))}
          </ul>
        </div>
      </div>
    </Section>
  );
}
