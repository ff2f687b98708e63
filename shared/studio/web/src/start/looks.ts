const look = (
  colors: [string, string, string, string],
  fonts: string,
  radius: string,
  art: string,
  header: string,
  footer: string,
) => {
  const [background, foreground, primary, accent] = colors;
  return { colors: { background, foreground, primary, accent }, fonts, radius, art, header, footer };
};

/** Starting points for a site spec's `design`. */
export const LOOKS = {
  Clay: look(["#f7f2ea", "#2a211b", "#9c4426", "#7d9180"], "craft", "soft", "pottery", "classic", "columns"),
  Garden: look(
    ["#f8f4ec", "#232b25", "#44604b", "#e39c6c"],
    "calm",
    "round",
    "botanical",
    "floating",
    "columns",
  ),
  Bistro: look(
    ["#fdf6e7", "#2a1c12", "#1f3c78", "#d5402f"],
    "bistro",
    "soft",
    "bakery",
    "masthead",
    "centered",
  ),
  Gallery: look(
    ["#fcfcfb", "#111111", "#111111", "#c8683a"],
    "modern",
    "sharp",
    "geometric",
    "classic",
    "minimal",
  ),
  Velvet: look(
    ["#0e1a17", "#f3ead8", "#d6b36b", "#7d2240"],
    "luxury",
    "sharp",
    "bottles",
    "centered",
    "centered",
  ),
  Street: look(
    ["#0d0d0d", "#f2f2ee", "#d4ff2e", "#ff5a1f"],
    "poster",
    "sharp",
    "apparel",
    "ruled",
    "wordmark",
  ),
};
