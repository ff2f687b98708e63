// Each chart is a list, so a screen reader gets its figures too.

type Point = { label: string; value: number; text: string };

const highest = (points: Point[]) => Math.max(1, ...points.map(({ value }) => value));
const share = (value: number, top: number) => `${(100 * Math.max(value, 0)) / top}%`;

/** The next of 1, 2, 4, 6, 8 and 10 times a power of ten, each of which halves evenly. */
function roundUp(value: number) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

export function Columns({ points, scale }: { points: Point[]; scale: (value: number) => string }) {
  const top = roundUp(highest(points));
  return (
    <figure className="columns">
      <div className="scale" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <small key={value}>{scale(value)}</small>
        ))}
      </div>
      <ol>
        {points.map(({ label, value, text }) => (
          <li key={label} title={`${label}: ${text}`}>
            <i style={{ height: share(value, top) }} />
            <span className="unseen">{`${label}: ${text}`}</span>
          </li>
        ))}
      </ol>
      <figcaption>
        <small>{points[0]?.label}</small>
        <small>{points.at(-1)?.label}</small>
      </figcaption>
    </figure>
  );
}

export function Bars({ points }: { points: Point[] }) {
  const top = highest(points);
  return (
    <ol className="bars">
      {points.map(({ label, value, text }, index) => (
        <li key={index}>
          <bdi className="clip">{label}</bdi>
          <span className="faint">{text}</span>
          <i style={{ width: share(value, top) }} />
        </li>
      ))}
    </ol>
  );
}
