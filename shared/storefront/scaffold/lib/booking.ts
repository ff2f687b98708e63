import { cache } from "react";
import { SAMPLES_SHOWN } from "@/lib/catalog";
import type { Tables } from "@/lib/database.types";
import { timeZone } from "@/lib/format";
import { isLive } from "@/lib/mode";
import { hasDatabase, publicDb } from "@/lib/supabase/public";
import { serviceDb } from "@/lib/supabase/service";
import { isUuid } from "@/lib/text";

export type Service = Tables<"services">;
export type Booking = Tables<"bookings">;

export const listServices = cache(async (): Promise<Service[]> => {
  if (!hasDatabase) return [];
  const { data } = await publicDb()
    .from("services")
    .select()
    .in("is_sample", SAMPLES_SHOWN)
    .order("position")
    .order("name")
    .throwOnError();
  return data;
});

export async function freeSlots(service: Service) {
  const { data } = await serviceDb()
    .rpc("free_slots", { service: service.id, time_zone: timeZone, with_tests: !isLive })
    .throwOnError();
  return data;
}

/** Whoever knows a booking's id may see it. */
export async function getBooking(id: string): Promise<Booking | null> {
  if (!isUuid(id)) return null;
  const { data } = await serviceDb().from("bookings").select().eq("id", id).maybeSingle().throwOnError();
  return data;
}

export function canCancel(booking: Booking): boolean {
  return booking.status === "confirmed" && new Date(booking.ends_at) > new Date();
}

export async function cancelBooking(id: string): Promise<void> {
  await serviceDb()
    .from("bookings")
    .update({ status: "cancelled" })
    .eq("id", id)
    .gt("ends_at", new Date().toISOString())
    .throwOnError();
}
