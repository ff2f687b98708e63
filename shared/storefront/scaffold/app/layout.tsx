import type { ReactNode } from "react";
import { siteMetadata } from "@/lib/seo";
import { site } from "@/lib/site";
import { fontVariables } from "./fonts";
import "./globals.css";

export const metadata = siteMetadata;

// Pages are rendered on request: catalog edits show at once, and a build needs no database.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang={site.locale} dir={site.dir} className={fontVariables}>
      <body className="flex min-h-dvh flex-col antialiased">{children}</body>
    </html>
  );
}
