import { NewsletterForm } from "@/components/newsletter-form";
import { Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid items-end gap-x-20 gap-y-8 md:grid-cols-2">
        <Intro content={content} />
        <NewsletterForm />
      </div>
    </Section>
  );
}
