import Image from "next/image";
import { Art } from "@/components/art";

interface Props {
  src?: string | null;
  /** With no photograph, `seed` and `subject` choose a drawing. */
  seed: string;
  subject?: string;
  alt?: string;
  sizes: string;
  /** For a picture that shows before any scrolling. */
  eager?: boolean;
}

const STORAGE = `${process.env.NEXT_PUBLIC_SUPABASE_URL}/storage/v1/object/public/`;

/** Fills its parent, which needs a size and `relative`. */
export function Picture({ src, seed, subject, alt = "", sizes, eager }: Props) {
  if (!src) return <Art seed={seed} subject={subject} className="absolute inset-0 size-full" />;
  return (
    <Image
      src={src}
      alt={alt}
      fill
      sizes={sizes}
      loading={eager ? "eager" : "lazy"}
      fetchPriority={eager ? "high" : undefined}
      unoptimized={!src.startsWith(STORAGE)}
      className="bg-muted object-cover"
    />
  );
}
