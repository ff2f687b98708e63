import { ArrowUpRight, Monitor, RotateCw, Smartphone, SquareDashedMousePointer } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Served } from "../api/types";
import { IconButton } from "../ui/forms";
import { Outside } from "../ui/markdown";
import { Spinner } from "../ui/states";
import { useDesk } from "../workspace/context";
import { type FromPreview, type ToPreview, oneLine } from "./messages";

type Props = {
  preview: Served;
  /** Changes when the site has, in its code or only in its data. */
  edition: string;
  children: ReactNode;
};

/** The preview is on another origin, and may not navigate the studio. */
const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-popups allow-downloads allow-modals";

export function Frame({ preview, edition, children }: Props) {
  const { setAim } = useDesk();
  const frame = useRef<HTMLIFrameElement>(null);
  const [path, setPath] = useState("/");
  const [isPhone, setPhone] = useState(false);
  const [isAiming, setAiming] = useState(false);
  const [loads, setLoads] = useState(0);
  const [loaded, setLoaded] = useState<string>();
  const { origin } = new URL(preview.url);
  const wanted = `${origin} ${edition} ${loads}`;

  // Replacing the location keeps the old page in view until the new one is built.
  const load = useEffectEvent(() => frame.current?.contentWindow?.location.replace(origin + path));
  useEffect(() => load(), [wanted]);

  const tell = useEffectEvent(() => {
    const message: ToPreview = { shopwright: "aim", on: isAiming };
    frame.current?.contentWindow?.postMessage(message, "*");
  });
  useEffect(() => tell(), [isAiming]);

  const hear = useEffectEvent(({ source, origin: sender, data }: MessageEvent<FromPreview | null>) => {
    if (source !== frame.current?.contentWindow || sender !== origin) return;
    if (data?.shopwright === "ready") tell();
    if (data?.shopwright === "at") setPath(asPath(data.path));
    if (data?.shopwright === "picked" && isAiming) {
      setAim({ section: oneLine(data.section, 60), path: asPath(data.path), text: oneLine(data.text, 80) });
    }
    if (data?.shopwright === "picked" || data?.shopwright === "cancelled") setAiming(false);
  });
  useEffect(() => {
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  }, []);

  function visit(typed: unknown) {
    setPath(asPath(typed));
    setLoads(loads + 1);
  }

  return (
    <div className="preview">
      <div className="toolbar">
        <button aria-pressed={isAiming} onClick={() => setAiming(!isAiming)}>
          <SquareDashedMousePointer /> {isAiming ? "Click a section" : "Select"}
        </button>
        <form
          className="address"
          onSubmit={(event) => {
            event.preventDefault();
            visit(new FormData(event.currentTarget).get("path"));
          }}
        >
          <IconButton icon={RotateCw} label="Reload the preview" onClick={() => visit(path)} />
          <input
            key={path}
            name="path"
            aria-label="Page"
            defaultValue={path}
            autoComplete="off"
            spellCheck={false}
          />
          <Outside href={origin + path} className="button icon" label="Open the preview in a new tab">
            <ArrowUpRight />
          </Outside>
        </form>
        <div className="segments wide-only">
          <IconButton
            icon={Monitor}
            label="Desktop width"
            aria-pressed={!isPhone}
            onClick={() => setPhone(false)}
          />
          <IconButton
            icon={Smartphone}
            label="Phone width"
            aria-pressed={isPhone}
            onClick={() => setPhone(true)}
          />
        </div>
      </div>
      {children}
      <div className={isPhone ? "stage phone" : "stage"}>
        <iframe ref={frame} title="Preview" sandbox={SANDBOX} onLoad={() => setLoaded(wanted)} />
        {loaded !== wanted && (
          <output className="pill">
            <Spinner /> Updating the preview…
          </output>
        )}
      </div>
    </div>
  );
}

/** One slash at its start keeps it on the preview's origin. */
const asPath = (typed: unknown) => `/${oneLine(typed, 300).replace(/^[/\\]+/, "")}`;
