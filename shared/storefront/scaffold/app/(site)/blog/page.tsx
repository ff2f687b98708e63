import { PostCard } from "@/components/post-card";
import { Empty, Page } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { t } from "@/lib/i18n";
import { findPosts } from "@/lib/posts";
import { firstValues, pageNumber } from "@/lib/query";
import { pageMetadata } from "@/lib/seo";

export const metadata = pageMetadata({ title: t.nav.blog, path: "/blog" });

export default async function BlogPage({ searchParams }: PageProps<"/blog">) {
  const query = firstValues(await searchParams);
  const posts = await findPosts(pageNumber(query), 12);

  return (
    <Page title={t.nav.blog}>
      <h2 className="sr-only">{t.blog.latest}</h2>
      {posts.rows.length === 0 && <Empty message={t.blog.empty} />}
      <div className="grid gap-x-8 gap-y-14 sm:grid-cols-2 lg:grid-cols-3">
        {posts.rows.map((post) => (
          <PostCard key={post.slug} post={post} />
        ))}
      </div>
      <Pagination path="/blog" query={query} hasMore={posts.hasMore} />
    </Page>
  );
}
