import { serviceTerms } from "@/components/service-card";
import { listServices } from "@/lib/booking";
import { SampleMark } from "./items";
import { Arrow, Figure, ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const services = await listServices();
  if (services.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="grid gap-6 sm:grid-cols-[repeat(auto-fit,minmax(16rem,1fr))]">
          {services.map((service) => (
            <li key={service.slug} className="relative flex flex-col overflow-hidden rounded-card bg-surface">
              <Figure of={{ art: service.name }} seed={service.slug} className="aspect-square" />
              <div className="absolute start-4 top-4">
                <SampleMark of={service} />
              </div>
              <div className="flex flex-1 flex-col gap-3 p-6">
                <ItemTitle item={{ title: service.name, href: `/book?service=${service.slug}` }} />
                <Paragraphs text={service.description} className="flex-1" />
                <p className="flex items-center justify-between pt-2 font-medium">
                  {serviceTerms(service)}
                  <Arrow />
                </p>
              </div>
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
