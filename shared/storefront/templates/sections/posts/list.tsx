import { formatDate } from "@/lib/format";
import { listPosts } from "@/lib/posts";
import { ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const posts = await listPosts(6);
  if (posts.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="divide-y divide-border border-y border-border">
          {posts.map((post) => (
            <li
              key={post.slug}
              className="relative grid items-baseline gap-x-10 gap-y-2 py-7 md:grid-cols-[1fr_2fr_2fr]"
            >
              <p className="eyebrow text-muted-foreground">{post.published_at && formatDate(post.published_at)}</p>
              <ItemTitle item={{ title: post.title, href: `/blog/${post.slug}` }} />
              <Paragraphs text={post.excerpt} />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
