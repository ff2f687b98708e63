import NextLink from "next/link";
import type { ComponentProps } from "react";

/** Every page is rendered on request, so a prefetch would save nothing, and the host bills each one. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}
