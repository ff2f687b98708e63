import { useSyncExternalStore } from "react";

/** A value that outlives a reload, and that components can watch. */
export function stored<T>(storage: Storage, name: string, initial: T) {
  const key = `shopwright.${name}`;
  const listeners = new Set<() => void>();
  let value: T = JSON.parse(storage.getItem(key) ?? "null") ?? initial;

  const get = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    get,
    set(next: T) {
      value = next;
      storage.setItem(key, JSON.stringify(next));
      listeners.forEach((listener) => listener());
    },
    use: function useStored() {
      return useSyncExternalStore(subscribe, get);
    },
  };
}
