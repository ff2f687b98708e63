import { glob, readFile, writeFile } from "node:fs/promises";
import type { NextConfig } from "next";

const storage = process.env.NEXT_PUBLIC_SUPABASE_URL;

/** Has Chrome compile each script while it downloads, where it would otherwise hold up the page to do so. */
async function addCompileHints({ distDir }: { distDir: string }): Promise<void> {
  for await (const script of glob("static/**/*.js", { cwd: distDir })) {
    const path = `${distDir}/${script}`;
    await writeFile(path, `//# allFunctionsCalledOnLoad\n${await readFile(path, "utf8")}`);
  }
}

const config: NextConfig = {
  poweredByHeader: false,
  // Puts titles and descriptions in <head> for every visitor, where Next would stream them in late.
  htmlLimitedBots: /.*/,
  images: {
    remotePatterns: storage ? [new URL("/storage/v1/object/public/**", storage)] : [],
    // A database on this machine serves its images from a loopback address.
    dangerouslyAllowLocalIP: ["127.0.0.1", "localhost"].includes(URL.parse(storage ?? "")?.hostname ?? ""),
  },
  // These run only on the server, and bundling them would slow every build.
  serverExternalPackages: ["@supabase/ssr", "@supabase/supabase-js", "marked", "nodemailer", "stripe", "zod"],
  compiler: { runAfterProductionCompile: addCompileHints },
  experimental: { strictRouteTypes: true, serverActions: { bodySizeLimit: "4mb" } },
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "Referrer-Policy", value: "strict-origin-when-cross-origin" },
        ...(process.env.SHOP_COMMIT ? [{ key: "X-Shop-Commit", value: process.env.SHOP_COMMIT }] : []),
      ],
    },
  ],
};

export default config;
