/** Frees the stock of abandoned checkouts and retries mail, even while nobody visits. */
export default async function housekeeping(): Promise<void> {
  const response = await fetch(`${process.env.URL}/api/housekeeping`, { method: "POST" });
  if (!response.ok) throw new Error(`Housekeeping answered ${response.status}.`);
}

export const config = { schedule: "*/15 * * * *" };
