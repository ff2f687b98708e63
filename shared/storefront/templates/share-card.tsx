import { ImageResponse } from "next/og";
import { site } from "@/lib/site";

const colors = {
  background: "#ffffff",
  foreground: "#000000",
  primary: "#000000",
  accent: "#888888",
};

// The built-in font has only these letters. A name in another script leaves the card to its shapes.
const drawable = (text: string) => (/^[\u0020-\u00ff\u0152\u0153\u2013-\u201d]*$/.test(text) ? text : "");

/** The picture that a link to this site shows in messages and social posts. */
export function GET() {
  return new ImageResponse(
    <div style={{ display: "flex", width: "100%", height: "100%", background: colors.background }}>
      <div style={{ display: "flex", flexDirection: "column", justifyContent: "center", width: 885, padding: 80 }}>
        <div style={{ fontSize: 88, lineHeight: 1.05, color: colors.primary }}>{drawable(site.name)}</div>
        <div style={{ fontSize: 36, marginTop: 28, color: colors.foreground }}>{drawable(site.tagline)}</div>
      </div>
      <div style={{ display: "flex", flexDirection: "column", width: 315, background: colors.primary }}>
        <div style={{ height: 315, borderRadius: 315, background: colors.accent }} />
        <div style={{ height: 315, borderTopLeftRadius: 315, background: colors.background }} />
      </div>
    </div>,
    { width: 1200, height: 630, headers: { "Cache-Control": "public, max-age=3600" } },
  );
}
