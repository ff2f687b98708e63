import { useLayoutEffect } from "react";
import { stored } from "./stored";

export const theme = stored<"system" | "light" | "dark">(localStorage, "theme", "system");

export function useTheme() {
  const chosen = theme.use();
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen === "system" ? "light dark" : chosen;
  }, [chosen]);
}
