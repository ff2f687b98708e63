import { ItemTitle, ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="divide-y divide-border border-t border-foreground">
          {content.items?.map((item, index) => (
            <li key={index} className="relative grid items-baseline gap-x-10 gap-y-2 py-7 md:grid-cols-[2fr_3fr_1.5fr]">
              <ItemTitle item={item} />
              <p className="text-muted-foreground">{item.text}</p>
              <p className="text-lg md:text-end">{item.meta}</p>
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
