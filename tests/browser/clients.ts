// Other people's clients, unmodified, against the API.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { DefaultChatTransport, type UIMessage, readUIMessageStream } from "ai";
import { given } from "./given.ts";

interface Receipt {
  run: string;
  status: string;
  result: { sha: string };
}

const [url, key] = [given("SHOPWRIGHT_URL"), given("SHOPWRIGHT_API_KEY")];
const headers = { authorization: `Bearer ${key}` };

test("the AI SDK's stock transport completes a build", async () => {
  const stream = await new DefaultChatTransport({ api: `${url}/v1/projects/shop/chat`, headers }).sendMessages({
    chatId: "thread",
    trigger: "submit-message",
    messages: [{ id: "first", role: "user", parts: [{ type: "text", text: "Add a notes file" }] }],
    messageId: undefined,
    abortSignal: undefined,
  });
  const states = await Array.fromAsync(readUIMessageStream({ stream, terminateOnError: true }));
  const { parts } = states.at(-1) as UIMessage;
  assert.partialDeepStrictEqual(parts, [
    { type: "tool-create_or_update_file", state: "output-available" },
    { type: "text", text: "It is there.", state: "done" },
    { type: "data-receipt", data: { status: "committed" } },
  ]);
});

const transports = {
  http: () => new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit: { headers } }),
  stdio: () =>
    new StdioClientTransport({
      command: given("SHOPWRIGHT_BINARY"),
      args: ["mcp"],
      env: { SHOPWRIGHT_URL: url, SHOPWRIGHT_API_KEY: key },
    }),
};

for (const [project, transport] of Object.entries(transports)) {
  test(`the MCP SDK's client completes a build over ${project}`, async (context) => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(transport());
    context.after(() => client.close());
    const call = (name: string, given: object) => client.callTool({ name, arguments: { project, ...given } });
    const receipt = async (name: string, given: object) => (await call(name, given)).structuredContent as Receipt;

    const names = (await client.listTools()).tools.map(({ name }) => name);
    assert.equal(names.length, 29 + 5);
    assert.ok(!names.some((name) => /accept|approve/.test(name)));

    await call("create_project", { name: project });
    assert.partialDeepStrictEqual(await receipt("list_projects", {}), { projects: [{ name: project }] });
    assert.equal((await receipt("scaffold_next_project", {})).status, "committed");
    const sent = await receipt("send_message", { message: "Add a notes file" });
    assert.equal((await receipt("get_run", { run: sent.run })).status, "committed");

    const edit = { path: "NOTES.md", old: "Hello", new: "Goodbye" };
    assert.equal((await call("edit_file", edit)).isError, true);
    const { sha } = (await receipt("read_file", { path: edit.path })).result;
    assert.equal((await receipt("edit_file", { ...edit, sha })).status, "committed");
    assert.equal((await receipt("run_migration", { name: "wipe", sql: "delete from products" })).status, "needs_input");
    assert.equal((await call("read_file", { project: "nobody's", path: edit.path })).isError, true);
  });
}

test("MCP needs the key", async () => {
  const client = new Client({ name: "test", version: "1" });
  await assert.rejects(client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url))), /bad_key/);
});
