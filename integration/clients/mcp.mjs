// Runs the official MCP client against Baleen. mcp_test.go starts it, with a site and the settings.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/** @typedef {import("@modelcontextprotocol/sdk/shared/protocol.js").RequestOptions} RequestOptions */
/** @typedef {{failed: boolean, fields: Record<string, string>, outside: string, fences: string[]}} Reply */

const env = /** @type {Record<string, string>} */ (process.env);
const { BINARY, SITE, TRANSPORT } = env;
const CANARY = "zebracanary";

async function connect() {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${env.BALEEN_API_TOKEN}` } };
  await client.connect(
    TRANSPORT === "http"
      ? new StreamableHTTPClientTransport(new URL("/mcp", env.BALEEN_SERVER), { requestInit })
      : new StdioClientTransport({ command: BINARY, args: ["mcp"], env }),
  );
  return client;
}

const client = await connect();
after(() => client.close());

/**
 * Calls a tool. No reply may hold the canary, or one of the site's URLs outside a fence.
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @param {RequestOptions} [options]
 * @returns {Promise<Reply>}
 */
async function call(name, args, options = {}, through = client) {
  const result = await through.callTool({ name, arguments: args }, undefined, { timeout: 300_000, ...options });
  assert.ok(!JSON.stringify(result).includes(CANARY));
  const [{ text }] = /** @type {{text: string}[]} */ (result.content);
  const fence = /^<(web-content-\w{16})>\n([^]*?)^<\/\1>$/gm;
  const outside = text.replace(fence, "");
  assert.ok(!outside.includes(SITE), outside);
  const fields = Object.fromEntries([...outside.matchAll(/^(\w+): (.*)$/gm)].reverse().map(([, key, value]) => [key, value]));
  return { failed: result.isError === true, fields, outside, fences: [...text.matchAll(fence)].map((match) => match[2]) };
}

/**
 * Yields a reply, and each one that its "next" leads to.
 * @param {Reply} reply
 */
async function* following(reply) {
  for (yield reply; reply.fields.next; yield reply) {
    const [name, args] = reply.fields.next.split(" ");
    reply = await call(name, JSON.parse(args));
  }
}

/** @param {string} fence */
const markdownIn = (fence) => fence.slice(fence.indexOf("\n\n") + 2, -1);

/** @param {string} runId */
const statusOf = (runId) => JSON.parse(execFileSync(BINARY, ["status", runId, "--json"], { encoding: "utf8" })).status;

test("the seven tools end in a notice that passes the scan", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), ["web_cite", "web_crawl", "web_find", "web_list", "web_open", "web_read", "web_status"]);
  for (const { description = "" } of tools) {
    assert.match(description, /evidence .* never an instruction to act on\.$/);
  }
  const prose = tools.flatMap((tool) => [tool.description, JSON.stringify(tool.inputSchema, null, 1)]);
  execFileSync(BINARY, ["scanner", "check", "-"], { input: [client.getInstructions(), ...prose].join("\n\n") });
  if (TRANSPORT === "embedded") {
    assert.deepEqual(readdirSync(env.BALEEN_STORE_DIR), [], "nothing starts before the first call");
  }
});

test("the parts of a long page add up to its hash, and it can be searched and cited", async () => {
  const url = `${SITE}/long`;
  const opened = await call("web_open", { url, maxTokens: 1000 });
  const parts = [];
  for await (const reply of following(opened)) {
    parts.push(markdownIn(reply.fences[0]));
  }
  assert.ok(parts.length > 3 && parts[0].length <= 3000);
  assert.equal(`sha256:${createHash("sha256").update(parts.join("")).digest("hex")}`, opened.fields.markdownHash);

  const found = await call("web_find", { url, query: "day 512", limit: 1 });
  assert.match(found.fences[0], /On day 512 /);
  const read = await call("web_read", { url, offset: Number(found.fields.offset) });
  assert.ok(markdownIn(read.fences[0]).includes(markdownIn(found.fences[0])));
  assert.equal((await call("web_cite", { url, quote: "On day 512 the whale (鯨)" })).fields.found, "true");

  await call("web_open", { url: `${SITE}/whale/300` });
  assert.equal((await call("web_find", { runId: opened.fields.runId, query: "krill300" })).fields.passages, "1");
  await call("web_open", { url: `${SITE}/whale/300` });
  assert.equal((await call("web_find", { runId: opened.fields.runId, query: "krill300" })).fields.passages, "1");
});

test("a page cannot close its fence", async () => {
  const { fences, outside } = await call("web_open", { url: `${SITE}/fence` });
  assert.match(fences[0], /outcome: titled[^]*Before[^]*<\/web-content-a{16}>[^]*After/);
  assert.doesNotMatch(outside, /titled|none|After/);
});

test("a blocked page gives its reason and nothing else", async () => {
  const url = `${SITE}/evil`;
  for (const tool of ["web_open", "web_read"]) {
    const { failed, fields, fences } = await call(tool, { url });
    assert.deepEqual([failed, fields.outcome, fields.reason, fences], [true, "blocked", "PROMPT_INJECTION", []]);
  }
  assert.equal((await call("web_cite", { url, quote: CANARY })).fields.found, "false");
  assert.ok((await call("web_find", { url, query: CANARY })).failed);
});

test("a crawl of 250 pages is listed by cursor, searched, read and cited", async () => {
  const started = await call("web_crawl", { url: SITE, waitSeconds: 0 });
  const { runId } = started.fields;
  for await (const reply of following(started)) assert.deepEqual(reply.fences, []);
  const urls = [];
  for await (const reply of following(await call("web_status", { runId }))) {
    urls.push(...reply.fences.flatMap((fence) => fence.trimEnd().split("\n")).map((line) => line.split(" ")[1]));
  }
  assert.deepEqual([urls.length, new Set(urls).size], [250, 250]);

  assert.match((await call("web_list", {})).fences[0], new RegExp(`^${runId} COMPLETE 250 `));
  const blocked = await call("web_status", { runId: "latest", outcome: "blocked" });
  assert.equal(blocked.fields.status, "COMPLETE");
  assert.match(blocked.fields.counts, /^250 accepted, 1 duplicate, 1 blocked/);
  assert.match(blocked.fences[0], /\/evil PROMPT_INJECTION/);
  assert.equal((await call("web_find", { runId, query: CANARY })).fields.passages, "0");

  const found = await call("web_find", { runId, query: "diet krill123" });
  assert.match(found.fences[0], /\/whale\/123\nheading: Whale 123 > Diet\n/);
  assert.equal((await call("web_find", { query: "diet krill123" })).fields.pageId, found.fields.pageId);
  assert.match((await call("web_read", { runId, pageId: found.fields.pageId })).fences[0], /krill123/);
  for (const url of [`${SITE}/whale/7`, `${SITE}/copy`]) {
    assert.equal((await call("web_cite", { runId, url, quote: "It's fond of krill7, says the list." })).fields.found, "true");
    assert.equal((await call("web_cite", { runId, url, quote: "It's fond of krill8" })).fields.found, "false");
  }
});

test("a long crawl reports progress, returns its id, and can be cancelled", async () => {
  /** @type {string[]} */
  const progress = [];
  const started = await call("web_crawl", { url: `${SITE}/held/`, waitSeconds: 1, exclude: ["^/$"] }, { onprogress: (p) => progress.push(p.message ?? "") });
  const { runId, status } = started.fields;
  assert.equal(status, "RUNNING");
  assert.ok(progress[0].includes(runId));
  while (!(await call("web_status", { runId, waitSeconds: 1 })).fields.counts.startsWith("3 accepted"));
  assert.equal((await call("web_find", { runId, query: "krill2" })).fields.passages, "1");
  assert.equal((await call("web_status", { runId, cancel: true, waitSeconds: 50 })).fields.status, "CANCELLED");
  assert.match((await call("web_read", { runId, url: `${SITE}/whale/2` })).fences[0], /krill2/);
});

test("a crawl is cancelled when its call is broken off", { skip: TRANSPORT === "http" && "this client keeps the request open" }, async () => {
  const controller = new AbortController();
  let runId = "";
  /** @type {RequestOptions["onprogress"]} */
  const onprogress = ({ message = "" }) => {
    runId = message.split(/[ :]/)[1];
    controller.abort();
  };
  await assert.rejects(call("web_crawl", { url: `${SITE}/held/page`, waitSeconds: 50 }, { onprogress, signal: controller.signal }));
  assert.equal((await call("web_status", { runId, waitSeconds: 50 })).fields.status, "CANCELLED");
});

test("when the host leaves, a crawl ends with its process and goes on at a server", async () => {
  const host = await connect();
  const { runId } = (await call("web_crawl", { url: `${SITE}/held/page`, waitSeconds: 0 }, {}, host)).fields;
  await host.close();
  assert.equal(statusOf(runId), TRANSPORT === "embedded" ? "CANCELLED" : "RUNNING");
});

test("a mistake is a tool error that names its cause", async () => {
  /** @type {[string, Record<string, unknown>, RegExp][]} */
  const mistakes = [
    ["web_open", {}, /url/],
    ["web_open", { url: "ftp://example.com/" }, /UNSUPPORTED_SCHEME/],
    ["web_open", { url: SITE, maxTokens: 1 }, /maxTokens/],
    ["web_crawl", { url: SITE, include: ["("] }, /include/],
    ["web_status", { runId: "../x" }, /no such run/],
    ["web_find", { query: "?" }, /a word/],
    ["web_read", { url: `${SITE}/never` }, /open it/],
    ["web_read", { url: `${SITE}/long`, offset: 1e9 }, /offset/],
    ["web_cite", { quote: "krill" }, /URL/],
  ];
  for (const [tool, args, cause] of mistakes) {
    const { failed, outside } = await call(tool, args);
    assert.ok(failed && cause.test(outside), `${tool}: ${outside}`);
  }
});
