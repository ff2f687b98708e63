import { generateId } from "ai";
import { Palette, Target } from "lucide-react";
import useSWR from "swr";
import { ApiError, change, refresh, runToEnd, useApi } from "../api/client";
import { Field, Form, type Values, useAttempt } from "../ui/forms";
import { Row, Section } from "../ui/layout";
import { Alert, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";

export const Memory = () => (
  <>
    <Preferences />
    <Goal />
  </>
);

function Preferences() {
  const { api } = useDesk();
  const { problem, attempt } = useAttempt();
  async function save({ rule }: Values) {
    const { error } = await runToEnd(`${api}/tools/save_preference`, { rule });
    if (error) throw new ApiError(error);
    await refresh();
  }
  return (
    <Section title="Preferences" text="Brand rules that every chat about this shop follows.">
      <Alert problem={problem} />
      <Loaded from={useApi<{ id: string; rule: string }[]>(`${api}/preferences`)}>
        {(preferences) => (
          <ul className="rows">
            {preferences.map(({ id, rule }) => (
              <Row key={id} icon={Palette} title={rule}>
                <button onClick={() => attempt(() => change("DELETE", `${api}/preferences/${id}`))}>
                  Forget
                </button>
              </Row>
            ))}
          </ul>
        )}
      </Loaded>
      <Form layout="inline" action="Remember" onSubmit={save}>
        <Field
          label="New rule"
          name="rule"
          placeholder="Write in British English, and never say “cheap”"
          required
        />
      </Form>
    </Section>
  );
}

function Goal() {
  const { conversation, busy } = useDesk();
  const goal = useSWR(conversation.path, () => conversation.read()).data?.goal;
  const pin = (text = "") =>
    conversation.say({ id: generateId(), parts: [{ type: "text", text: `/goal ${text}` }] });
  return (
    <Section
      title="Goal"
      text="What this chat is working towards. It is kept in mind however long the chat gets."
    >
      {goal && (
        <ul className="rows">
          <Row icon={Target} title={goal}>
            <button disabled={busy} onClick={() => pin("clear")}>
              Clear
            </button>
          </Row>
        </ul>
      )}
      <Form layout="inline" action="Pin" disabled={busy} onSubmit={(values) => pin(values.goal)}>
        <Field label="New goal" name="goal" placeholder="Be ready for the spring market" required />
      </Form>
    </Section>
  );
}
