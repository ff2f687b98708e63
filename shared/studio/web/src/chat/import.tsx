import useSWRImmutable from "swr/immutable";
import { send, upload } from "../api/client";
import type { Import } from "../api/types";
import { count } from "../format";
import { Form, type Values } from "../ui/forms";
import { Dialog } from "../ui/overlays";
import { Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";
import { type Conversation, receiptOf } from "./conversation";

const NAMES_SHOWN = 8;

/** Linked pictures would break when the old shop closes. Each batch is a run, and follows only one that did its job. */
async function copyImages(conversation: Conversation, after?: string) {
  if (receiptOf(conversation.chat.lastMessage)?.status !== "committed") return;
  const input = { actions: [{ action: "copy_images", after }] };
  if (!(await conversation.runTool("Copy the linked images", "execute_store_action", input))) return;
  const batch = receiptOf(conversation.chat.lastMessage)?.result as { after?: string } | undefined;
  if (batch?.after) await copyImages(conversation, batch.after);
}

/** Shows what a spreadsheet holds before any of it is added. */
export function ImportDialog({ file, onClose }: { file: File; onClose: () => void }) {
  const { api, conversation, busy } = useDesk();
  const read = (options: Record<string, string>) =>
    send<Import>("POST", `${api}/import?${new URLSearchParams(options)}`);
  const rehearsal = useSWRImmutable(
    [api, file.name, file.size, file.lastModified],
    async () => {
      const url = await upload(api, file);
      return { url, ...(await read({ file: url, dry_run: "true" })) };
    },
    { shouldRetryOnError: false },
  );

  async function add(url: string, { update = "false" }: Values) {
    const { run } = await read({ file: url, update });
    onClose();
    if (!run) return;
    await conversation.watch(`Import ${file.name}`, run);
    if (rehearsal.data?.products.some(({ images }) => images.length > 0)) await copyImages(conversation);
  }

  return (
    <Dialog title={`Import ${file.name}`} onClose={onClose}>
      <Loaded from={rehearsal}>
        {({ url, products, problems, notes }) => (
          <Form
            action={`Import ${count(products.length, "product")}`}
            disabled={busy || products.length === 0}
            onSubmit={(values) => add(url, values)}
          >
            <p dir="auto">
              {products
                .slice(0, NAMES_SHOWN)
                .map(({ name }) => name)
                .join(", ")}
              {products.length > NAMES_SHOWN && ` and ${products.length - NAMES_SHOWN} more`}
            </p>
            {notes.map((note) => (
              <p key={note} className="faint">
                {note}
              </p>
            ))}
            {problems.length > 0 && (
              <>
                <strong>{count(problems.length, "row")} cannot be read, and will be left out</strong>
                <pre>
                  {problems
                    .map(
                      ({ sheet, line, message }) => `${sheet ? `${sheet}, row` : "Line"} ${line}: ${message}`,
                    )
                    .join("\n")}
                </pre>
              </>
            )}
            <label className="tick">
              <input type="checkbox" name="update" value="true" /> Also update products that the shop has
              already
            </label>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
