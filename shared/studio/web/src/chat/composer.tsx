import { type FileUIPart, generateId } from "ai";
import { ArrowUp, Paperclip, Square, SquareDashedMousePointer, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { upload, useApi } from "../api/client";
import type { Mode, Models, Thread, Tier } from "../api/types";
import { withAim } from "../preview/messages";
import { IconButton, Select, useAttempt } from "../ui/forms";
import { Alert, Spinner } from "../ui/states";
import { useDesk } from "../workspace/context";
import { ImportDialog } from "./import";
import { keepsRunning } from "./presence";
import { Thumbnail } from "./request";

type Props = { text: string; setText: (text: string) => void; isReady: boolean; models: Models | undefined };

const MODES = { auto: "Auto mode", build: "Build", plan: "Plan", ask: "Ask", agent: "Automate" };

/** Enter sends, unless it adds a line or completes a character. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function Composer({ text, setText, isReady, models }: Props) {
  const { conversation, api, busy, aim, setAim } = useDesk();
  const [images, setImages] = useState<FileUIPart[]>([]);
  const [productFile, setProductFile] = useState<File>();
  const [mode, setMode] = useState<Mode | "auto">("auto");
  const [tier, setTier] = useState<Tier | "auto">("auto");
  const { busy: isUploading, problem, attempt } = useAttempt();
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  // A message that is sent again keeps its id, so that it cannot run twice.
  const id = useRef(generateId());
  const kind = useApi<Thread[]>(`${api}/threads`).data?.find((it) => it.id === conversation.chat.id)?.kind;
  const canSend = isReady && !busy && !isUploading && text.trim() !== "";

  useEffect(() => {
    if (aim) box.current?.focus();
  }, [aim]);

  async function send() {
    const sent = id.current;
    id.current = generateId();
    setText("");
    setImages([]);
    setAim(undefined);
    const began = await conversation.say({
      id: sent,
      parts: [...images, { type: "text", text: withAim(text.trim(), aim) }],
      mode: mode === "auto" ? undefined : mode,
      tier: tier === "auto" ? undefined : tier,
    });
    if (began) return;
    id.current = sent;
    setText([text, box.current?.value].filter(Boolean).join("\n"));
    setImages(images);
    setAim(aim);
  }

  const attach = (files: FileList) =>
    attempt(async () => {
      for (const file of Array.from(files)) {
        if (file.type.startsWith("image/")) {
          const url = await upload(api, file);
          setImages((others) => [
            ...others,
            { type: "file", url, mediaType: file.type, filename: file.name },
          ]);
        } else {
          setProductFile(file);
        }
      }
    });

  const { build, agent, ...shared } = MODES;
  const modes = kind ? { ...shared, ...(kind === "code" ? { build } : { agent }) } : MODES;
  const named = (label: string, of: Tier) => [label, models?.tiers?.[of]].filter(Boolean).join(": ");
  const tiers = {
    auto: "Auto model",
    simple: named("Fast", "simple"),
    medium: named("Balanced", "medium"),
    complex: named("Best", "complex"),
  };

  return (
    <>
      <Alert problem={problem} />
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault();
          if (canSend) void send();
        }}
      >
        {aim && (
          <div className="aim">
            <SquareDashedMousePointer />
            <span className="clip">
              <strong>{aim.section}</strong> {aim.text}
            </span>
            <IconButton icon={X} label="Stop aiming at this section" onClick={() => setAim(undefined)} />
          </div>
        )}
        {images.length > 0 && (
          <div className="thumbnails">
            {images.map((image) => (
              <span key={image.url}>
                <Thumbnail api={api} url={image.url} name={image.filename} />
                <IconButton
                  icon={X}
                  label={`Remove ${image.filename}`}
                  onClick={() => setImages(images.filter((other) => other !== image))}
                />
              </span>
            ))}
          </div>
        )}
        <textarea
          ref={box}
          id="message"
          aria-label="Message"
          placeholder={aim ? "What should change here?" : "Ask for a change, or ask a question"}
          dir="auto"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={submitOnEnter}
          onPaste={({ clipboardData }) => !clipboardData.getData("text") && attach(clipboardData.files)}
          onDrop={(event) => {
            if (event.dataTransfer.files.length > 0) event.preventDefault();
            void attach(event.dataTransfer.files);
          }}
        />
        <div className="controls">
          <input
            ref={picker}
            type="file"
            accept="image/*,.csv,.tsv,.txt,.xlsx"
            multiple
            hidden
            onChange={({ target }) => {
              void attach(target.files!);
              target.value = "";
            }}
          />
          <IconButton
            icon={Paperclip}
            label="Attach images, or a file of products"
            onClick={() => picker.current?.click()}
          />
          <Select bare label="Mode" options={modes} value={mode} onChange={setMode} />
          <Select bare label="Model" options={tiers} value={tier} onChange={setTier} />
          <span className="grow">{isUploading && <Spinner />}</span>
          {busy ? (
            <IconButton
              key="stop"
              icon={Square}
              label="Stop"
              className="primary stop"
              onClick={() => attempt(() => conversation.stop())}
            />
          ) : (
            <IconButton
              key="send"
              icon={ArrowUp}
              label="Send"
              className="primary"
              type="submit"
              disabled={!canSend}
            />
          )}
        </div>
      </form>
      {busy && <KeepRunning />}
      {productFile && <ImportDialog file={productFile} onClose={() => setProductFile(undefined)} />}
    </>
  );
}

function KeepRunning() {
  return (
    <label className="tick faint">
      <input
        type="checkbox"
        checked={keepsRunning.use()}
        onChange={({ target }) => keepsRunning.set(target.checked)}
      />
      Keep working if I close this tab
    </label>
  );
}
