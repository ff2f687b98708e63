import { serviceTerms } from "@/components/service-card";
import { listServices } from "@/lib/booking";
import { SampleMark } from "./items";
import { Arrow, ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const services = await listServices();
  if (services.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="divide-y divide-border border-y border-border">
          {services.map((service) => (
            <li
              key={service.slug}
              className="relative grid items-center gap-x-10 gap-y-2 py-7 md:grid-cols-[2fr_3fr_auto]"
            >
              <ItemTitle item={{ title: service.name, href: `/book?service=${service.slug}` }} />
              <Paragraphs text={service.description} />
              <p className="flex items-center justify-between gap-4 font-medium md:w-72">
                {serviceTerms(service)}
                <SampleMark of={service} />
                <Arrow />
              </p>
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
