import { listPosts } from "@/lib/posts";
import { Figure, ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const [latest, ...earlier] = await listPosts(4);
  if (!latest) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <div className="grid gap-x-14 gap-y-10 md:grid-cols-[3fr_2fr]">
          <article className="relative">
            <Figure
              of={{ image: latest.image_url ?? undefined, art: latest.title }}
              seed={latest.slug}
              className="mb-6 aspect-[3/2] rounded-card"
            />
            <ItemTitle item={{ title: latest.title, href: `/blog/${latest.slug}` }} className="text-title" />
            <Paragraphs text={latest.excerpt} className="mt-4 text-lg" />
          </article>
          <ul className="divide-y divide-border">
            {earlier.map((post) => (
              <li key={post.slug} className="relative flex items-start gap-6 py-7 first:pt-0">
                <div className="min-w-0 flex-1">
                  <ItemTitle item={{ title: post.title, href: `/blog/${post.slug}` }} />
                  <Paragraphs text={post.excerpt} className="mt-2" />
                </div>
                <Figure
                  of={{ image: post.image_url ?? undefined, art: post.title }}
                  seed={post.slug}
                  sizes="128px"
                  className="aspect-square w-24 shrink-0 rounded-card lg:w-32"
                />
              </li>
            ))}
          </ul>
        </div>
      </div>
    </Section>
  );
}
