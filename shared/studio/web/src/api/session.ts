// The key is kept by this origin and sent as a header, never as a cookie, so no other page can use it.
import { stored } from "../stored";

export const apiKey = stored<string | null>(localStorage, "key", null);

/** The reload drops all that was read with the key. */
export function signOut() {
  apiKey.set(null);
  location.reload();
}
