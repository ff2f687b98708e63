"use client";

import { useRef } from "react";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import type { SiteLink } from "@/lib/site";

interface MobileMenuProps {
  links: SiteLink[];
  openLabel: string;
  closeLabel: string;
}

/** A modal dialog, so the browser keeps focus inside it and closes it on Escape. */
export function MobileMenu({ links, openLabel, closeLabel }: MobileMenuProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  return (
    <div className="lg:hidden">
      <button
        type="button"
        aria-label={openLabel}
        onClick={() => dialog.current?.showModal()}
        className="-me-2.5 block p-2.5"
      >
        <Icon name="menu" className="size-6" />
      </button>
      <dialog
        ref={dialog}
        aria-label={openLabel}
        className="h-dvh max-h-none w-full max-w-none bg-background p-5 text-start text-foreground"
      >
        <button type="button" aria-label={closeLabel} onClick={close} className="ms-auto -me-2.5 block p-2.5">
          <Icon name="close" className="size-6" />
        </button>
        <nav className="mt-6 divide-y divide-border">
          {links.map((link, index) => (
            <Link key={index} href={link.href} onClick={close} className="heading block py-5 text-title">
              {link.label}
            </Link>
          ))}
        </nav>
      </dialog>
    </div>
  );
}
