import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { queuedMail, sql } from "./rig/database.ts";
import { startSite } from "./rig/site.ts";
import { fill, newAdmin, open, press, sees } from "./rig/steps.ts";

const ZONE = "Asia/Kolkata";
const site = await startSite({ type: "booking", timeZone: ZONE });
const DAY = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
/** 09:00 in Kolkata. */
const NINE = `${DAY}T03:30:00.000Z`;

async function openMornings(): Promise<void> {
  await sql`insert into services (slug, name, duration_minutes, capacity) values ('cut', 'Haircut', 60, 1), ('class', 'Class', 90, 3)`;
  await sql`insert into opening_hours (weekday, opens, closes) select generate_series(1, 7), '09:00', '12:00'`;
}

async function chooseNine(name: string): Promise<Page> {
  const page = await site.visitor();
  await open(page, `/book?service=cut&day=${DAY}`);
  await page.getByLabel("09:00").check();
  await fill(page, { name, email: "visitor@example.com" });
  return page;
}

async function freeTimes(slug: string): Promise<string[]> {
  const slots = await sql`
    select to_char(starts_at at time zone ${ZONE}, 'HH24:MI') as time from services s, free_slots(s.id, ${ZONE}, true)
    where slug = ${slug} and (starts_at at time zone ${ZONE})::date::text = ${DAY}`;
  return slots.map((slot) => slot.time);
}

test("a visitor books a slot, a second cannot, and cancelling frees it", async () => {
  await openMornings();
  const [first, second] = [await chooseNine("First Visitor"), await chooseNine("Second Visitor")];
  await press(first, "Confirm booking");
  await sees(first, "Your booking is confirmed");
  await press(second, "Confirm booking");
  await sees(second, "This time has just been taken");
  await second.getByLabel("09:00").waitFor({ state: "detached" });

  const bookings = await sql`select id, starts_at from bookings`;
  assert.deepEqual(
    bookings.map((booking) => booking.starts_at.toISOString()),
    [NINE],
  );
  assert.deepEqual(await queuedMail(bookings[0].id), ["booking_confirmed", "owner_booking"]);
  assert.deepEqual(await freeTimes("class"), ["10:30"], "an overlapping slot of another service goes too");
  await sees(await newAdmin(site), "First Visitor");

  await press(first, "Cancel booking");
  await sees(first, "Booking cancelled");
  assert.deepEqual(await freeTimes("cut"), ["09:00", "10:00", "11:00"]);
});

test("a class fills to its capacity and no further, and a day off has no slots", async () => {
  await openMornings();
  const book = (startsAt: string) => sql`
    select book_slot(jsonb_build_object('id', gen_random_uuid(), 'service_id', id, 'starts_at', ${startsAt}::text,
      'is_test', true, 'name', 'Visitor', 'email', 'visitor@example.com', 'phone', '', 'note', ''), ${ZONE}) as booked
    from services where slug = 'class'`;

  const results = await Promise.all(Array.from({ length: 10 }, () => book(NINE)));
  assert.equal(results.filter(([{ booked }]) => booked).length, 3);
  assert.equal((await book(`${DAY}T05:15:00Z`))[0].booked, false, "a time between two slots");

  await sql`insert into closures (first_day, last_day) values (${DAY}, ${DAY})`;
  assert.deepEqual(await freeTimes("class"), []);
});
