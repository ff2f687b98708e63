import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { JsonLd } from "@/components/json-ld";
import { ButtonLink } from "@/components/ui/button";
import { Markdown } from "@/components/ui/markdown";
import { Page } from "@/components/ui/page";
import { Picture } from "@/components/ui/picture";
import { formatDate } from "@/lib/format";
import { t } from "@/lib/i18n";
import { getPost } from "@/lib/posts";
import { pageMetadata } from "@/lib/seo";
import { site } from "@/lib/site";
import { summarize } from "@/lib/text";

type Props = PageProps<"/blog/[slug]">;

async function load({ params }: Props) {
  return (await getPost(decodeURIComponent((await params).slug))) ?? notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  const post = await load(props);
  return pageMetadata({
    title: post.title,
    description: summarize(post.excerpt || post.body) || undefined,
    path: `/blog/${post.slug}`,
    image: post.image_url ?? undefined,
  });
}

export default async function PostPage(props: Props) {
  const post = await load(props);
  const article = {
    "@type": "BlogPosting",
    headline: post.title,
    datePublished: post.published_at,
    image: post.image_url ?? undefined,
    author: { "@type": "Organization", name: site.name },
  };

  return (
    <Page title={post.title} eyebrow={post.published_at && formatDate(post.published_at)} intro={post.excerpt} narrow>
      <JsonLd data={article} />
      <div className="relative mb-10 aspect-video overflow-hidden rounded-card lg:-mx-24">
        <Picture src={post.image_url} seed={post.slug} sizes="(min-width: 64rem) 54rem, 100vw" eager />
      </div>
      <Markdown className="text-lg">{post.body}</Markdown>
      <ButtonLink href="/blog" variant="secondary" className="mt-12">
        {t.blog.latest}
      </ButtonLink>
    </Page>
  );
}
