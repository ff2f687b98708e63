// Supabase's REST, Auth and Storage APIs on a PostgreSQL server. `serve.ts schema` prints the tables they need.
import { createHash, randomUUID } from "node:crypto";
import { copyFile, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { App, getAuthSchemaSql, getStorageSchemaSql, setExperimental } from "@supabase/lite";
import { createPostgresConnection } from "@supabase/lite/postgres";

interface Settings {
  port: number;
  databaseUrl: string;
  objects: string;
  publishableKey: string;
  secretKey: string;
  jwtSecret: string;
}

type Storage = NonNullable<App["_storageAdapter"]>;

/** Objects are kept under a hash of their name, so that no name can lead out of the folder. */
function folderStorage(folder: string): Storage {
  const file = (bucket: string, key: string): string =>
    join(folder, createHash("sha256").update(`${bucket}/${key}`).digest("hex"));
  const describe = async (path: string): ReturnType<Storage["headObject"]> => {
    const { size, mtime, mtimeMs } = await stat(path);
    const labels: { mimetype: string; cacheControl: string } = JSON.parse(await readFile(`${path}.json`, "utf8"));
    return { ...labels, size, contentLength: size, lastModified: mtime, eTag: `"${size}-${mtimeMs}"` };
  };
  const remove = async (bucket: string, key: string): Promise<void> => {
    await Promise.all(["", ".json"].map((suffix) => rm(file(bucket, key) + suffix, { force: true })));
  };
  return {
    driver: folder,
    headObject: (bucket, key) => describe(file(bucket, key)),
    deleteObject: remove,
    privateAssetUrl: async (bucket, key) => `file://${file(bucket, key)}`,
    async getObject(bucket, key) {
      const path = file(bucket, key);
      return { httpStatusCode: 200, metadata: await describe(path), body: await readFile(path) };
    },
    async uploadObject(bucket, key, _version, body, mimetype, cacheControl) {
      const path = file(bucket, key);
      const partial = `${path}.${randomUUID()}`;
      await writeFile(partial, body, { flush: true });
      await writeFile(`${path}.json`, JSON.stringify({ mimetype, cacheControl }), { flush: true });
      await rename(partial, path);
      return describe(path);
    },
    async deleteObjects(bucket, keys) {
      await Promise.all(keys.map((key) => remove(bucket, key)));
    },
    async copyObject(bucket, key, _version, toBucket, toKey) {
      const [from, to] = [file(bucket, key), file(toBucket, toKey)];
      await Promise.all(["", ".json"].map((suffix) => copyFile(from + suffix, to + suffix)));
      return { ...(await describe(to)), httpStatusCode: 200 };
    },
  };
}

function isoTime(time: string): string {
  return time.replace(" ", "T").replace(/\+00$/, "+00:00");
}

/** lite hands over a function's JSON arguments as text, and a column's as values. */
function jsonText(value: unknown): string {
  try {
    if (typeof value === "string") return JSON.stringify(JSON.parse(value));
  } catch {
    // An ordinary string.
  }
  return JSON.stringify(value);
}

async function start(settings: Settings): Promise<void> {
  const connection = createPostgresConnection({
    url: settings.databaseUrl,
    postgresOptions: {
      max: 8,
      idle_timeout: 60,
      // A prepared statement would outlive the migration that changes its table.
      prepare: false,
      // As Supabase sends them: `numeric` as a JSON number, and times in ISO 8601.
      types: {
        numeric: { to: 1700, from: [1700], serialize: String, parse: Number },
        timestamp: { to: 1114, from: [1114], serialize: String, parse: isoTime },
        timestamptz: { to: 1184, from: [1184], serialize: String, parse: isoTime },
        json: { to: 114, from: [114], serialize: jsonText, parse: JSON.parse },
        jsonb: { to: 3802, from: [3802], serialize: jsonText, parse: JSON.parse },
      },
    },
  });
  // Left alone, lite grants every table to every role, which would hide a missing GRANT until the shop is live.
  Object.assign(connection, { rlsState: "active" });

  setExperimental("storage", true);
  const app = new App({
    connection,
    auth: {
      enabled: true,
      jwt_secret: settings.jwtSecret,
      publishable_key: settings.publishableKey,
      secret_key: settings.secretKey,
      email: { enable_confirmations: false },
    },
    storage: { enabled: true },
    options: { server: { admin: false, disableStudio: true } },
  });
  await mkdir(settings.objects, { recursive: true });
  app._storageAdapter = folderStorage(settings.objects);
  await app.init();

  // A request that follows a migration waits until its tables are known.
  let described: Promise<unknown> | undefined;
  const describe = (): Promise<unknown> =>
    (described ??= connection.clearSchemaCache().then(() => connection.introspect({ useCache: true })));
  await connection.driver.listen("schema_changed", () => (described = undefined));

  /** The one call of Supabase's admin API that a shop cannot do without, and lite lacks. */
  async function setPassword(request: Request, user: string): Promise<Response> {
    if (request.headers.get("apikey") !== settings.secretKey) return new Response(null, { status: 403 });
    const { password } = (await request.json()) as { password: string };
    const [changed] = await connection.driver`
      update auth.users set encrypted_password = extensions.crypt(${password}, extensions.gen_salt('bf', 10))
      where id = ${user} returning id, email`;
    return changed ? Response.json(changed) : new Response(null, { status: 404 });
  }

  async function fetch(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    // lite's own routes describe the server to anyone who asks.
    if (!/^\/(rest|auth|storage)\/v1\//.test(pathname)) return new Response(null, { status: 404 });
    const [, user] = /^\/auth\/v1\/admin\/users\/([\da-f-]{36})$/.exec(pathname) ?? [];
    if (user && request.method === "PUT") return setPassword(request, user);
    await describe();
    return app.fetch(request, { peerAddress: null });
  }
  serve({ hostname: "127.0.0.1", port: settings.port, fetch }, () => console.log("Listening."));
}

if (process.argv[2] === "schema") {
  console.log(`set role supabase_auth_admin; ${getAuthSchemaSql()}`);
  console.log(`set role supabase_storage_admin; ${getStorageSchemaSql()}`);
} else {
  await start(JSON.parse(process.env.SETTINGS ?? "{}"));
}
