import { generateId } from "ai";
import { CalendarClock, Plus } from "lucide-react";
import { useState } from "react";
import { change, useApi } from "../api/client";
import type { Automation, Firing } from "../api/types";
import { openingMoves } from "../chat/conversation";
import { moment } from "../format";
import { go, useRoute } from "../route";
import { Field, type Values, useAttempt } from "../ui/forms";
import { Row, Section } from "../ui/layout";
import { Ask, Dialog } from "../ui/overlays";
import { Alert, Badge, Empty, Loaded } from "../ui/states";
import { RunStatus } from "../ui/status";
import { useDesk } from "../workspace/context";

export function Automations() {
  const { api } = useDesk();
  const route = useRoute();
  const { problem, attempt } = useAttempt();
  const [shown, show] = useState<Automation>();

  function propose({ wish = "" }: Values) {
    const thread = generateId();
    openingMoves.set(thread, async (conversation, restore) => {
      if (!(await conversation.say({ id: thread, mode: "agent", parts: [{ type: "text", text: wish }] })))
        restore(wish);
    });
    go({ ...route, thread });
  }

  const add = (
    <Ask
      button={
        <>
          <Plus /> New automation
        </>
      }
      title="New automation"
      action="Ask for it"
      onSubmit={propose}
    >
      <Field
        label="What should happen, and when?"
        name="wish"
        placeholder="Every Monday at 9, report last week's sales"
        required
        help="It is proposed in the chat, and runs only once you accept it."
      />
    </Ask>
  );
  return (
    <Section
      title="Automations"
      text="Messages that are sent on a schedule, with the same checks as yours."
      action={add}
    >
      <Alert problem={problem} />
      <Loaded from={useApi<Automation[]>(`${api}/automations`)}>
        {(automations) =>
          automations.length === 0 ? (
            <Empty
              icon={CalendarClock}
              title="No automations"
              text="A weekly sales report, or a scan each night: ask for one in your own words."
            />
          ) : (
            <ul className="rows">
              {automations.map((automation) => {
                const { id, name, message, next_due } = automation;
                const path = `${api}/automations/${id}`;
                const badge = next_due ? (
                  <Badge tone="good">Next: {moment(next_due)}</Badge>
                ) : (
                  <Badge tone="warn">Paused</Badge>
                );
                return (
                  <Row key={id} icon={CalendarClock} title={name} badge={badge} text={message}>
                    <button className="quiet" onClick={() => show(automation)}>
                      History
                    </button>
                    <button
                      onClick={() =>
                        attempt(() => change("POST", `${path}/${next_due ? "pause" : "resume"}`))
                      }
                    >
                      {next_due ? "Pause" : "Resume"}
                    </button>
                    <Ask
                      button="Delete"
                      title={`Delete “${name}”`}
                      action="Delete it"
                      danger
                      onSubmit={() => change("DELETE", path)}
                    >
                      <p>It will not run again.</p>
                    </Ask>
                  </Row>
                );
              })}
            </ul>
          )
        }
      </Loaded>
      {shown && <Firings automation={shown} onClose={() => show(undefined)} />}
    </Section>
  );
}

function Firings({ automation: { id, name }, onClose }: { automation: Automation; onClose: () => void }) {
  const { api } = useDesk();
  return (
    <Dialog title={name} onClose={onClose}>
      <Loaded from={useApi<Firing[]>(`${api}/automations/${id}/history`)}>
        {(firings) => (
          <ul className="rows">
            {firings.length === 0 && <Row title="It has not run yet" />}
            {firings.map(({ due, status, text }) => (
              <Row key={due} title={moment(due)} badge={<RunStatus status={status} />} text={text} />
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
