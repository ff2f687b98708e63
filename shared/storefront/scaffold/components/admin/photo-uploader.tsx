"use client";

import { type ChangeEvent, useState } from "react";
import { uploadPhoto } from "@/lib/admin/actions/photos";
import type { FormState } from "@/lib/forms";

interface Props {
  /** Absent: each photo goes to the product that its file name names. */
  target?: { product: string } | { post: string };
  labels: Record<"add" | "hint" | "unreadable" | "failed" | "working", string>;
}

const LONGEST_SIDE = 2000;

export function PhotoUploader({ target, labels }: Props) {
  const [outcomes, setOutcomes] = useState<(FormState & { file: string })[]>([]);
  const [isWorking, setWorking] = useState(false);

  async function send(file: File): Promise<FormState> {
    const photo = await redraw(file).catch(() => null);
    if (!photo) return { error: labels.unreadable };
    const form = new FormData();
    form.set("photo", photo);
    for (const [name, value] of Object.entries({ ...target, stem: stem(file) })) form.set(name, value);
    return uploadPhoto({}, form).catch(() => ({ error: labels.failed }));
  }

  async function sendAll({ target: input }: ChangeEvent<HTMLInputElement>): Promise<void> {
    const files = [...(input.files ?? [])].toSorted((a, b) => stem(a).localeCompare(stem(b), "en", { numeric: true }));
    setOutcomes([]);
    setWorking(true);
    for (const file of files) {
      const outcome = { file: file.name, ...(await send(file)) };
      setOutcomes((earlier) => [...earlier, outcome]);
    }
    input.value = "";
    setWorking(false);
  }

  return (
    <div className="grid gap-3">
      <label className="relative grid gap-1 rounded-[min(var(--radius-card),1rem)] border border-dashed border-foreground/40 p-5 text-center hover:bg-muted has-focus-visible:outline-2">
        <span className="font-medium">{isWorking ? labels.working : labels.add}</span>
        {!target && <span className="text-sm text-muted-foreground">{labels.hint}</span>}
        <input
          type="file"
          accept="image/*"
          multiple={!(target && "post" in target)}
          disabled={isWorking}
          onChange={sendAll}
          className="absolute inset-0 size-full cursor-pointer opacity-0"
        />
      </label>
      <ul aria-live="polite" className="grid gap-1 text-sm empty:hidden">
        {outcomes.map(({ file, error, done }, index) => (
          <li key={index} className={error ? "text-danger" : "text-muted-foreground"}>
            <bdi>{file}</bdi>: {error ?? done}
          </li>
        ))}
      </ul>
    </div>
  );
}

function stem(file: File): string {
  return file.name.replace(/\.[^.]+$/, "");
}

/** Drawing a photo anew turns it upright and leaves its metadata, the place where it was taken included, on this device. */
async function redraw(file: File): Promise<Blob> {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw images.");
  // JPEG has no transparency, which would otherwise turn black.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}
