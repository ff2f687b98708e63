import { useId, type ReactNode } from "react";
import { Panorama, Wall, accent, dark, light, mix, named, randomFrom, times } from "./kit";
import type { Random, SceneProps, StillProps } from "./kit";

interface Weather {
  sky: string;
  haze: string;
  land: string;
}

const silver: Weather = { sky: mix(dark, 34, light), haze: mix(dark, 5, light), land: dark };
const dawn: Weather = {
  sky: mix("#6f8796", 80, light),
  haze: mix(accent, 26, "#fbeedd"),
  land: mix("#1b2a33", 70, dark),
};
const dusk: Weather = { sky: mix("#1d2b3a", 80, accent), haze: mix(accent, 62, "#ffd9a8"), land: mix(accent, 8, dark) };
const mist: Weather = { sky: "#9fb0ae", haze: "#e6ebe6", land: mix("#14261f", 80, dark) };

interface ViewProps extends SceneProps {
  weather: Weather;
}

/** A shape whose colour fades from its top to its foot. */
function Fading({ d, from, to }: { d: string; from: string; to: string }) {
  const id = useId();
  return (
    <>
      <linearGradient id={id} x2={0} y2={1}>
        <stop stopColor={from} />
        <stop offset={1} stopColor={to} />
      </linearGradient>
      <path d={d} fill={`url(#${id})`} />
    </>
  );
}

function Sky({ weather, horizon, sun }: { weather: Weather; horizon: number; sun: number }) {
  const id = useId();
  return (
    <>
      <Wall fill={weather.haze} />
      <Fading d={`M0 0H1200V${horizon}H0Z`} from={weather.sky} to={weather.haze} />
      <radialGradient id={id}>
        <stop offset={0.07} stopColor="#fff" stopOpacity={0.95} />
        <stop offset={0.085} stopColor="#fff" stopOpacity={0.4} />
        <stop offset={0.4} stopColor="#fff" stopOpacity={0.12} />
        <stop offset={1} stopColor="#fff" stopOpacity={0} />
      </radialGradient>
      <circle cx={sun} cy={horizon - 190} r={340} fill={`url(#${id})`} />
    </>
  );
}

/** A rocky skyline, by nudging the middle of each stretch again and again. */
function skyline(random: Random, level: number, relief: number): string {
  let heights = times(5, () => level + random.between(-relief, relief));
  for (let nudge = relief * 0.7; heights.length < 120; nudge *= 0.54) {
    const reach = Math.ceil(nudge);
    heights = heights.flatMap((height, index, all) => {
      const next = all[index + 1];
      return next === undefined ? [height] : [height, Math.round((height + next) / 2) + random.between(-reach, reach)];
    });
  }
  return `M0 ${heights[0]}l${heights
    .slice(1)
    .map((height, index) => `9.4 ${height - heights[index]!}`)
    .join(" ")}`;
}

function Ridges({ seed, weather }: ViewProps) {
  const random = randomFrom(seed);
  return (
    <>
      <Sky weather={weather} horizon={430} sun={random.between(440, 780)} />
      {[20, 36, 56, 78, 100].map((nearness, layer) => (
        <Fading
          key={nearness}
          d={`${skyline(random, 360 + layer * 84, 76 - layer * 6)}V${Math.min(600 + layer * 100, 900)}H0Z`}
          from={mix(weather.land, nearness, weather.haze)}
          to={mix(weather.land, nearness - 20, weather.haze)}
        />
      ))}
    </>
  );
}

function Coast({ seed, weather }: ViewProps) {
  const random = randomFrom(seed);
  const sun = random.between(440, 540);
  const stacks =
    "M600 474l14-40 6-52 12-14 5-48 16-18 18 8 8 44 14 20 6 56 18 44zM730 474l10-30 4-38 14-12 12 20 6 36 14 24zM560 474l10-18 14-4 10 22zM880 474l40-50 26-8 30-62 60-22 70-8 94-30V474z";
  const glints = times(
    46,
    (glint) => `M${sun - random.between(4, 16 + glint * 3)} ${476 + glint * 6}h${random.between(12, 30 + glint * 5)}`,
  );
  return (
    <>
      <Sky weather={weather} horizon={470} sun={sun} />
      <Fading
        d="M0 466H1200V800H0Z"
        from={mix(weather.sky, 50, weather.haze)}
        to={mix(weather.land, 62, weather.sky)}
      />
      <path d={glints.join("")} stroke="#fff" strokeWidth={1.4} opacity={0.3} />
      <path d={stacks} transform="translate(0 806) scale(1 -.7)" fill={weather.land} opacity={0.18} />
      <Fading d={stacks} from={weather.land} to={mix(weather.land, 72, weather.haze)} />
      <path d={`${skyline(random, 770, 26)}V800H0Z`} fill={weather.land} />
    </>
  );
}

function Dunes({ seed, weather }: ViewProps) {
  const random = randomFrom(seed);
  return (
    <>
      <Sky weather={weather} horizon={420} sun={random.between(420, 520)} />
      {[380, 450, 560].map((top, layer) => {
        const peak = layer % 2 ? random.between(380, 480) : random.between(660, 800);
        const lee = `Q${peak + 220} ${top + 130} 1200 ${top + 120}V800`;
        return (
          <g key={top}>
            <Fading
              d={`M0 ${top + 110}Q${peak - 260} ${top + 100} ${peak} ${top}${lee}H0Z`}
              from={mix(weather.land, 8 + layer * 4, weather.haze)}
              to={mix(weather.land, 52, weather.haze)}
            />
            <Fading
              d={`M${peak} ${top}${lee}H${peak - 160}C${peak + 220} ${top + 170} ${peak - 90} ${top + 110} ${peak} ${top}`}
              from={mix(weather.land, 56 + layer * 18, weather.haze)}
              to={weather.land}
            />
          </g>
        );
      })}
    </>
  );
}

function pine(random: Random, x: number, top: number, size: number): string {
  const boughs = times(11, (bough) => Math.round(((bough + 2) * size) / 2 + random.between(0, size)));
  const down = boughs.map((reach) => `${reach} ${size * 4} ${size / 2 - reach} ${-size}`);
  const up = boughs.toReversed().map((reach) => `${size / 2 - reach} ${size} ${reach} ${-size * 4}`);
  return `M${x} ${top}l${down.join(" ")}V800h${-size * 11}V${top + size * 33}l${up.join(" ")}z`;
}

function Forest({ seed, weather }: ViewProps) {
  const random = randomFrom(seed);
  return (
    <>
      <Sky weather={weather} horizon={420} sun={random.between(520, 720)} />
      <Fading d={`${skyline(random, 300, 70)}V520H0Z`} from={mix(weather.land, 22, weather.haze)} to={weather.haze} />
      {[26, 17, 11].map((count, layer) => (
        <Fading
          key={count}
          d={times(count, (tree) =>
            pine(
              random,
              Math.round((tree * 1200) / (count - 1)) + random.between(-24, 24),
              400 + layer * 60 + random.between(-50, 50),
              4 + layer * 3,
            ),
          ).join("")}
          from={mix(weather.land, 42 + layer * 29, weather.haze)}
          to={mix(weather.land, layer * layer * 22, weather.haze)}
        />
      ))}
    </>
  );
}

function Arcade({ weather }: ViewProps) {
  const bays = times(5, (bay) => bay * 260 - 10);
  return (
    <>
      <Fading
        d="M0 0H1200V600H0Z"
        from={mix(weather.land, 92, weather.haze)}
        to={mix(weather.land, 74, weather.haze)}
      />
      <Fading d="M0 590H1200V800H0Z" from={mix(weather.land, 84, weather.haze)} to={weather.land} />
      <Fading
        d={bays.map((x) => `M${x} 590V270a90 90 0 0 1 180 0V590z`).join("")}
        from={weather.sky}
        to={weather.haze}
      />
      <Fading
        d={bays.map((x) => `M${x} 590h180l-130 210h-230z`).join("")}
        from={weather.haze}
        to={mix(weather.land, 55, weather.haze)}
      />
      <path
        d="M622 590l3-38-5-2 4-30q2-6 7-7a7 7 0 1 1 6 0q6 1 7 8l4 29-5 2 2 38h-7l-4-34-5 34-52 86h-22z"
        fill={weather.land}
      />
    </>
  );
}

const views = [
  { words: /sea|coast|shore|tide|water|lake|island|\bmer\b/i, View: Coast, weather: dawn },
  { words: /dune|desert|sand/i, View: Dunes, weather: dusk },
  { words: /forest|wood|pine|tree|fog|forêt/i, View: Forest, weather: mist },
  { words: /city|street|arch|portrait|interior|ville/i, View: Arcade, weather: silver },
  { words: /mountain|ridge|hill|peak|valley|alp/i, View: Ridges, weather: silver },
];

/** Adds grain from one small tile, which is far cheaper to paint than a filter on the whole picture. */
function Film({ children }: { children: ReactNode }) {
  const id = useId();
  return (
    <Panorama>
      {children}
      <filter id={`${id}noise`} x={0} y={0} width={1} height={1}>
        <feTurbulence type="fractalNoise" baseFrequency={0.8} stitchTiles="stitch" />
        <feColorMatrix type="saturate" values="0" />
      </filter>
      <pattern id={`${id}grain`} width={150} height={150} patternUnits="userSpaceOnUse">
        <rect width={150} height={150} filter={`url(#${id}noise)`} />
      </pattern>
      <Wall fill={`url(#${id}grain)`} opacity={0.16} />
    </Panorama>
  );
}

export function Still({ seed, subject }: StillProps) {
  const { View, weather } = named(subject, views) ?? randomFrom(seed).pick(views);
  const isDusk = /dusk|sunset|evening|night/i.test(subject);
  return (
    <Film>
      <View seed={seed} weather={isDusk ? dusk : /winter|silver|mono/i.test(subject) ? silver : weather} />
    </Film>
  );
}

export function Scene({ seed }: SceneProps) {
  return (
    <Film>
      <Ridges seed={seed} weather={randomFrom(seed).pick([dawn, dusk])} />
    </Film>
  );
}

/** Contour lines. */
export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  return (
    <Panorama>
      {times(16, (line) => (
        <path
          key={line}
          d={`${skyline(random, line * 56 - 40, 34)}V900H0Z`}
          fill={dark}
          stroke={mix(light, 55, dark)}
          strokeWidth={1.2}
        />
      ))}
    </Panorama>
  );
}
