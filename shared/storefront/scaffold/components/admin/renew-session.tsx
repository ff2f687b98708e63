"use client";

import { useEffect } from "react";
import { renewSession } from "@/lib/admin/actions/session";

export function RenewSession() {
  useEffect(() => void renewSession(), []);
  return null;
}
