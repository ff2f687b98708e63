import { after } from "node:test";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";
import { buffer } from "node:stream/consumers";
import { eventually, listen } from "./servers.ts";

/** A real SMTP server that keeps what it is sent. */
export async function startMailbox() {
  const received: Email[] = [];
  const state = { isDown: false };
  const smtp = new SMTPServer({
    disabledCommands: ["STARTTLS", "AUTH"],
    disableReverseLookup: true,
    onMailFrom: (_address, _session, done) => done(state.isDown ? new Error("Try again later") : null),
    async onData(stream, _session, done) {
      received.push(await PostalMime.parse(await buffer(stream)));
      done();
    },
  });
  const port = await listen(smtp.server);
  after(() => smtp.close());

  return {
    state,
    variables: { SMTP_URL: `smtp://127.0.0.1:${port}`, MAIL_FROM: "shop@example.com" },
    receives: (to: string, subject: RegExp) =>
      eventually(() => received.find((mail) => mail.to?.[0].address === to && subject.test(mail.subject ?? ""))),
  };
}
