/** A preview shows sample products, marks its orders as tests, and never charges a real card. */
export const isLive = process.env.SHOP_MODE === "live";
