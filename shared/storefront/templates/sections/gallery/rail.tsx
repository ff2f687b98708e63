import { Caption } from "./items";
import { Figure, ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
      </div>
      <ul tabIndex={0} aria-label={content.title} className="rail">
        {content.items?.map((item, index) => (
          <li key={index} className={`relative ${index % 2 ? "w-[60vw] max-w-84" : "w-[80vw] max-w-152"}`}>
            <Figure of={{ art: item.title, ...item }} seed={item.title} className="h-72 rounded-card md:h-108" />
            <Caption item={item} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
