import assert from "node:assert/strict";
import { test } from "node:test";
import type { Request } from "playwright-core";
import { addProduct, API_URL, PUBLIC_KEY, sql } from "./rig/database.ts";
import { eventually } from "./rig/servers.ts";
import { startSite } from "./rig/site.ts";
import { adminLink, fill, newAdmin, open, order, PASSWORD, press, sees } from "./rig/steps.ts";

const site = await startSite();

const PUBLIC_TABLES = [
  "categories",
  "opening_hours",
  "policies",
  "posts",
  "product_images",
  "product_summaries",
  "products",
  "services",
  "settings",
  "shipping_rates",
  "variants",
];

function callApi(method: string, path: string, token?: string, body?: object): Promise<Response> {
  const headers = {
    apikey: PUBLIC_KEY,
    "content-type": "application/json",
    ...(token && { authorization: `Bearer ${token}` }),
  };
  return fetch(`${API_URL}/${path}`, { method, headers, body: JSON.stringify(body) });
}

async function signUp(email: string, password: string): Promise<string> {
  return (await (await callApi("POST", "auth/v1/signup", undefined, { email, password })).json()).access_token;
}

test("with the public key, signed up or not, no order or customer can be read and no price changed", async () => {
  await addProduct({ slug: "mug", price: 1999, stock: 5 });
  await Promise.all([order(site, "mug"), newAdmin(site), adminLink()]);
  await sql`insert into coupons (code, kind) values ('SECRET', 'free_shipping')`;
  await sql`insert into messages (name, email, body) values ('Visitor', 'visitor@example.com', 'Hello')`;
  await sql`insert into subscribers (email) values ('visitor@example.com')`;
  await sql`insert into bookings (service_name, starts_at, ends_at, name, email) values ('Cut', now(), now(), 'Visitor', 'visitor@example.com')`;
  await sql`insert into closures (first_day, last_day) values (now(), now())`;
  await sql`select take_allowance('someone', 1)`;
  await sql`insert into products (slug, name, status) values ('draft', 'Draft', 'draft')`;
  const tables = await sql`select table_name as name from information_schema.tables where table_schema = 'public'`;
  const variantsBefore = await sql`select * from variants`;

  for (const token of [undefined, await signUp(`${crypto.randomUUID()}@example.com`, PASSWORD)]) {
    const read = async (table: string) => {
      const response = await callApi("GET", `rest/v1/${table}`, token);
      return response.ok ? response.json() : [];
    };
    assert.equal((await read("product_summaries")).length, 1, "the mug, and not the draft");
    for (const { name } of tables.filter((table) => !PUBLIC_TABLES.includes(table.name))) {
      assert.notEqual((await sql`select 1 from ${sql(name)}`).length, 0, `${name} needs a row for this test`);
      assert.deepEqual(await read(name), [], name);
    }

    await callApi("PATCH", "rest/v1/variants?sku=eq.MUG", token, { price_minor: 1 });
    await callApi("DELETE", "rest/v1/variants?sku=eq.MUG", token);
    await callApi("POST", "rest/v1/variants", token, { product_id: variantsBefore[0].product_id, price_minor: 1 });
    assert.deepEqual(await sql`select * from variants`, variantsBefore);
    assert.equal((await callApi("POST", "rest/v1/rpc/create_admin_link", token, {})).ok, false);
    assert.equal((await callApi("POST", "storage/v1/object/images/mine.json", token, {})).ok, false);
  }

  const callable = await sql`
    select proname from pg_proc where pronamespace = 'public'::regnamespace and prorettype <> 'trigger'::regtype
      and (prosecdef or has_function_privilege('anon', oid, 'execute') or has_function_privilege('authenticated', oid, 'execute'))
    order by 1`;
  assert.deepEqual(
    callable.map((row) => row.proname),
    ["daily_sales", "is_admin"],
  );
  assert.equal((await fetch(`${site.url}/admin/export`)).status, 401);
  assert.doesNotMatch(await (await fetch(`${site.url}/admin/orders`)).text(), /Test Buyer/);
});

test("an admin link works once, and never promotes an account whose password is unknown", async () => {
  const [taken, owner] = ["taken", "owner"].map((name) => `${name}-${crypto.randomUUID()}@example.com`);
  await signUp(taken, "someone else's password");
  const link = await adminLink();
  const page = await site.visitor();

  await open(page, link);
  await fill(page, { email: taken, password: PASSWORD });
  await press(page, "Sign in");
  await sees(page, "already has an account");
  await fill(page, { email: owner });
  await press(page, "Sign in");
  await press(page, "Sign out");

  await fill(page, { email: taken, password: "someone else's password" });
  await press(page, "Sign in");
  await sees(page, "do not open the back office");
  await fill(page, { email: owner, password: PASSWORD });
  await press(page, "Sign in");
  await sees(page, "Launch checklist");

  await open(page, link);
  await fill(page, { email: "late@example.com", password: PASSWORD });
  await press(page, "Sign in");
  await sees(page, "has been used or has expired");
});

test("a new link gives an admin a new password, and the old one stops working", async () => {
  const email = `${crypto.randomUUID()}@example.com`;
  const page = await newAdmin(site, email);
  await open(page, await adminLink());
  await fill(page, { email, password: "the one that replaces it" });
  await press(page, "Sign in");
  await press(page, "Sign out");

  await fill(page, { email, password: PASSWORD });
  await press(page, "Sign in");
  await sees(page, "do not open the back office");
  await fill(page, { password: "the one that replaces it" });
  await press(page, "Sign in");
  await sees(page, "Launch checklist");
});

test("a session outlives its first token, and ends with the admin role", async () => {
  const admin = await newAdmin(site);
  const stored = async () => {
    const [cookie] = await admin.context().cookies();
    return { cookie, session: JSON.parse(Buffer.from(cookie.value.slice("base64-".length), "base64url").toString()) };
  };
  const { cookie, session } = await stored();
  const expired = Buffer.from(JSON.stringify({ ...session, expires_at: 1 })).toString("base64url");
  await admin.context().addCookies([{ ...cookie, value: `base64-${expired}` }]);

  // The renewal renders the page again after it has sent the cookie, and must still find the admin then.
  let hasRenewed = false;
  const note = (request: Request) => (hasRenewed ||= request.method() === "POST");
  admin.on("requestfinished", note).on("requestfailed", note);
  await open(admin, "/admin/settings");
  await eventually(async () => hasRenewed && (await stored()).session.expires_at > 1);
  await sql`delete from admins`;
  await fill(admin, { legal_name: "Changed" });
  await press(admin, "Save");
  await sees(admin, "You are signed out");
  assert.equal((await sql`select legal_name from settings`)[0].legal_name, "");
});
