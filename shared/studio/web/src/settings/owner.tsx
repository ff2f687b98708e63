import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/client";
import type { Members } from "../api/types";
import { Empty, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";

/** Spares a collaborator a page of forms that the server would refuse. */
export function ForOwner({ children }: { children: ReactNode }) {
  const { api, user } = useDesk();
  return (
    <Loaded from={useApi<Members>(`${api}/collaborators`)}>
      {({ owner }) =>
        owner === user.name ? (
          children
        ) : (
          <Empty icon={Lock} title="Only the owner can change this" text={`Ask ${owner}.`} />
        )
      }
    </Loaded>
  );
}
