import { ContactForm } from "@/components/contact-form";
import { Address } from "@/components/site-nav";
import { Facts } from "./items";
import { Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid items-start gap-x-20 gap-y-10 md:grid-cols-2">
        <div className="space-y-8">
          <Intro content={content} />
          <Address className="text-lg" />
          <Facts items={content.items} />
        </div>
        <ContactForm />
      </div>
    </Section>
  );
}
