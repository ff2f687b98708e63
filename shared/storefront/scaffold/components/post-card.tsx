import { Link } from "@/components/ui/link";
import { Picture } from "@/components/ui/picture";
import { formatDate } from "@/lib/format";
import type { PostSummary } from "@/lib/posts";

export function PostCard({ post }: { post: PostSummary }) {
  return (
    <Link href={`/blog/${post.slug}`} className="group grid content-start gap-2 text-start">
      <div className="relative mb-2 aspect-3/2 overflow-hidden rounded-card bg-muted">
        <Picture src={post.image_url} seed={post.slug} sizes="(min-width: 48rem) 33vw, 100vw" />
      </div>
      {post.published_at && (
        <time dateTime={post.published_at} className="text-sm text-muted-foreground">
          {formatDate(post.published_at)}
        </time>
      )}
      <h3 className="text-subtitle decoration-1 underline-offset-4 group-hover:underline">{post.title}</h3>
      {post.excerpt && <p className="line-clamp-3 text-muted-foreground">{post.excerpt}</p>}
    </Link>
  );
}
