import { Pattern, Scene, Still } from "./drawings";

export interface ArtProps {
  /** The same seed always gives the same picture. */
  seed: string;
  /** What to draw, such as a product's name. With none, a wider scene is drawn. */
  subject?: string;
  /** An all-over pattern in place of a picture. */
  pattern?: boolean;
  className?: string;
}

/** A decorative drawing in the site's colours, for wherever there is no photograph yet. It fills its box. */
export function Art({ seed, subject, pattern, className }: ArtProps) {
  return (
    <svg aria-hidden="true" width="100%" height="100%" className={className}>
      {pattern ? <Pattern seed={seed} /> : subject ? <Still seed={seed} subject={subject} /> : <Scene seed={seed} />}
    </svg>
  );
}
