import { SquareDashedMousePointer } from "lucide-react";
import useSWRImmutable from "swr/immutable";
import { request } from "../api/client";
import type { Message } from "../api/types";
import { splitAim } from "../preview/messages";

/** How a thread's history names an image. */
const ATTACHMENT = /!\[(.*?)\]\((attachment:\w+)\)/g;

export function Request({ message, api }: { message: Message; api: string }) {
  const written = message.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
  const images = [
    ...message.parts.filter((part) => part.type === "file"),
    ...[...written.matchAll(ATTACHMENT)].map(([, filename, url = ""]) => ({ filename, url })),
  ];
  const { text, section } = splitAim(written.replace(ATTACHMENT, "").trim());
  return (
    <div className="request">
      {images.length > 0 && (
        <div className="thumbnails">
          {images.map(({ url, filename }) => (
            <Thumbnail key={url} api={api} url={url} name={filename} />
          ))}
        </div>
      )}
      {text && <p dir="auto">{text}</p>}
      {section && (
        <small>
          <SquareDashedMousePointer /> {section}
        </small>
      )}
    </div>
  );
}

/** An `img` cannot send the key, so the bytes are fetched first. */
export function Thumbnail({ api, url, name }: { api: string; url: string; name?: string }) {
  const { data } = useSWRImmutable([url.replace("attachment:", `${api}/attachments/`)], async ([path]) =>
    URL.createObjectURL(await (await request(path)).blob()),
  );
  return data ? (
    <img className="thumbnail" src={data} alt={name} title={name} />
  ) : (
    <span className="thumbnail" />
  );
}
