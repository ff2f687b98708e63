import type { ComponentProps } from "react";
import { Link } from "@/components/ui/link";

const VARIANTS = {
  primary: "min-h-12 bg-primary px-6 text-primary-foreground hover:opacity-90",
  secondary: "min-h-12 border border-foreground/25 px-6 text-foreground hover:border-foreground",
  quiet: "min-h-10 px-3 text-foreground hover:bg-muted",
  danger: "min-h-10 px-3 text-danger hover:bg-muted",
};

export type ButtonVariant = keyof typeof VARIANTS;

export function buttonClass(variant: ButtonVariant = "primary"): string {
  return `inline-flex items-center justify-center gap-2 rounded-control py-2 text-center text-sm font-medium transition disabled:opacity-50 ${VARIANTS[variant]}`;
}

export function Button({ variant, className = "", ...props }: ComponentProps<"button"> & { variant?: ButtonVariant }) {
  return <button className={`${buttonClass(variant)} ${className}`} {...props} />;
}

export function ButtonLink({
  variant,
  className = "",
  ...props
}: ComponentProps<typeof Link> & { variant?: ButtonVariant }) {
  return <Link className={`${buttonClass(variant)} ${className}`} {...props} />;
}
