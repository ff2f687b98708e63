import { PostCard } from "@/components/post-card";
import { listPosts } from "@/lib/posts";
import { ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const posts = await listPosts(3);
  if (posts.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="grid gap-x-6 gap-y-12 md:grid-cols-3">
          {posts.map((post) => (
            <li key={post.slug}>
              <PostCard post={post} />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
