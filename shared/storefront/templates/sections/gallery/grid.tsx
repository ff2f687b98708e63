import { Caption } from "./items";
import { Figure, ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="grid grid-cols-2 gap-x-3 gap-y-8 md:grid-cols-3 md:gap-x-5">
          {content.items?.map((item, index) => (
            <li key={index} className="relative">
              <Figure
                of={{ art: item.title, ...item }}
                seed={item.title}
                sizes="(min-width: 768px) 33vw, 50vw"
                className="aspect-square rounded-card"
              />
              <Caption item={item} />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
