// Runs Firecrawl's SDK against Baleen. firecrawl_test.go starts it, with a server and a site.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { Firecrawl } from "@mendable/firecrawl-js";

/** @typedef {import("@mendable/firecrawl-js").Document} Page */

const { SERVER, SITE, TOKEN } = /** @type {Record<string, string>} */ (process.env);
assert.ok(SERVER, "without its address, the SDK would call Firecrawl itself");
const firecrawl = new Firecrawl({ apiUrl: SERVER, apiKey: TOKEN });
const quickly = { pollInterval: 1 };

/** @param {Page[]} pages */
const paths = (pages) => pages.map((page) => page.metadata?.sourceURL?.replace(SITE, "")).sort();
/** @param {unknown} reply */
const assertNoCanary = (reply) => assert.doesNotMatch(JSON.stringify(reply), /zebracanary/);

test("scrape gives Markdown, links and metadata", async () => {
  const page = await firecrawl.scrape(`${SITE}/docs/`, { formats: ["markdown", { type: "links" }], skipTlsVerification: true, integration: "langchain" });
  assert.match(page.markdown ?? "", /^# Docs\n\nAll about nets/);
  assert.deepEqual(page.links, ["/docs/knots", "/docs/mending", "/item/1", "/evil"].map((path) => SITE + path));
  const { title, sourceURL, statusCode, decision } = page.metadata ?? {};
  assert.deepEqual([title, sourceURL, statusCode, decision], ["Page /docs/", `${SITE}/docs/`, 200, "SAFE"]);
});

test("scrape honours selectors, the whole page and headers", async () => {
  assert.equal((await firecrawl.scrape(`${SITE}/docs/`, { includeTags: [".lead"] })).markdown?.trim(), "All about nets.");
  const whole = await firecrawl.scrape(`${SITE}/docs/`, { onlyMainContent: false, excludeTags: [".ad"] });
  assert.match(whole.markdown ?? "", /Shop menu/);
  assert.doesNotMatch(whole.markdown ?? "", /Buy now/);
  assert.match((await firecrawl.scrape(`${SITE}/login`, { headers: { "X-Team": "divers" } })).markdown ?? "", /Signed in: true/);
});

test("what cannot be had is an error that says why", async () => {
  const blocked = await firecrawl.scrape(`${SITE}/evil`).catch((error) => error);
  assert.deepEqual([blocked.status, blocked.code], [403, "PROMPT_INJECTION"]);
  assertNoCanary([blocked.message, blocked.details]);
  await assert.rejects(firecrawl.scrape(`${SITE}/held/slow`, { timeout: 1000 }), { status: 408, code: "FETCH_TIMEOUT" });
  await assert.rejects(firecrawl.scrape(SITE, { formats: ["rawHtml"] }), { status: 400, message: /hidden text/ });
  await assert.rejects(firecrawl.scrape(SITE, { actions: [{ type: "click", selector: "a" }] }), { status: 400, message: /actions is not supported/ });
  await assert.rejects(firecrawl.search("nets"), { status: 404, message: /does not have this part/ });
  await assert.rejects(new Firecrawl({ apiUrl: SERVER, apiKey: "wrong" }).scrape(SITE), { status: 401, message: /API key/ });
});

test("a crawl of 250 pages is read by cursor, and the rest is under errors", async () => {
  const job = await firecrawl.crawl(SITE, quickly);
  assert.deepEqual([job.status, job.completed, job.total, job.data.length, new Set(paths(job.data)).size], ["completed", 250, 250, 250, 250]);
  assert.ok(job.data.every((page) => page.markdown && !page.links));
  const first = await firecrawl.getCrawlStatus(job.id, { autoPaginate: false });
  assert.equal(first.data.length, 100);
  assert.ok(first.next?.startsWith(`${SERVER}/v2/crawl/${job.id}?cursor=`));

  const { errors, robotsBlocked } = await firecrawl.getCrawlErrors(job.id);
  assert.deepEqual(errors.map(({ url, code }) => `${url} ${code}`).sort(), [`${SITE}/evil PROMPT_INJECTION`, `${SITE}/missing HTTP_ERROR`]);
  assert.deepEqual(robotsBlocked, [`${SITE}/private`]);
  assertNoCanary([job, errors]);
  assert.equal(await firecrawl.cancelCrawl(job.id), false);
});

test("a crawl stays below its path, within its depth, patterns and limit", async () => {
  /** @type {[import("@mendable/firecrawl-js").CrawlOptions, string[]][]} */
  const cases = [
    [{}, ["/docs/", "/docs/knots", "/docs/knots/bowline", "/docs/mending"]],
    [{ maxDiscoveryDepth: 1, crawlEntireDomain: true }, ["/docs/", "/docs/knots", "/docs/mending", "/item/1"]],
    [{ allowSubdomains: true, excludePaths: ["knots"] }, ["/docs/", "/docs/mending"]],
    [{ includePaths: ["^/docs/knots"], sitemap: "skip" }, ["/docs/knots", "/docs/knots/bowline"]],
    [{ limit: 1 }, ["/docs/"]],
  ];
  const jobs = await Promise.all(cases.map(([options]) => firecrawl.crawl(`${SITE}/docs/`, { ...options, ...quickly })));
  assert.deepEqual(jobs.map((job) => [job.status, paths(job.data)]), cases.map(([, want]) => ["completed", want]));
  assert.equal((await firecrawl.crawl(`${SITE}/missing`, quickly)).status, "failed");
  const empty = await firecrawl.crawl(`${SITE}/docs/`, { ...quickly, includePaths: ["^/nowhere"] });
  assert.deepEqual([empty.status, (await firecrawl.getCrawlErrors(empty.id)).errors[0]?.code], ["failed", "FILTERED"]);
});

test("a cancelled crawl keeps its pages", async () => {
  const { id } = await firecrawl.startCrawl(`${SITE}/held/`);
  while ((await firecrawl.getCrawlStatus(id)).data.length < 2) await pause(50);
  const going = await firecrawl.getCrawlStatus(id, { autoPaginate: false });
  assert.deepEqual([going.status, going.next], ["scraping", null]);
  assert.deepEqual((await firecrawl.getActiveCrawls()).crawls.map((crawl) => crawl.id), [id]);
  assert.equal(await firecrawl.cancelCrawl(id), true);
  const job = await firecrawl.getCrawlStatus(id);
  assert.deepEqual([job.status, paths(job.data)], ["cancelled", ["/held/", "/held/quick"]]);
});

test("a batch gives a document for each valid URL that is accepted", async () => {
  const urls = [`${SITE}/item/1`, `${SITE}/copy`, `${SITE}/docs/knots`, `${SITE}/evil`, "not a url"];
  const started = await firecrawl.startBatchScrape(urls, { idempotencyKey: "once" });
  assert.deepEqual(started.invalidURLs, ["not a url"]);
  const job = await firecrawl.batchScrape(urls, { idempotencyKey: "once", ...quickly });
  assert.deepEqual([job.id, job.status, job.completed, paths(job.data)], [started.id, "completed", 3, ["/copy", "/docs/knots", "/item/1"]]);
  assert.equal(job.data.filter((page) => page.markdown?.startsWith("# Item 1")).length, 2);
  const { errors } = await firecrawl.getBatchScrapeErrors(job.id);
  assert.deepEqual(errors.map((error) => error.code), ["PROMPT_INJECTION"]);
  assertNoCanary([job, errors]);
  await assert.rejects(firecrawl.startBatchScrape(urls, { ignoreInvalidURLs: false }), { status: 400, message: /URL 5 of 5/ });

  const { data } = await firecrawl.batchScrape([`${SITE}/docs/knots`], { options: { formats: ["links"] }, ...quickly });
  assert.deepEqual(data.map((page) => [page.markdown, page.links]), [[undefined, [`${SITE}/docs/knots/bowline`]]]);
  const held = await firecrawl.startBatchScrape([`${SITE}/held/slow`]);
  assert.equal(await firecrawl.cancelBatchScrape(held.id), true);
  assert.equal((await firecrawl.getBatchScrapeStatus(held.id)).status, "cancelled");
});

test("map lists accepted pages, the best match first", async () => {
  const { links } = await firecrawl.map(`${SITE}/docs/`, { timeout: 240_000 });
  assert.deepEqual(links.map((link) => link.title).sort(), ["Page /docs/", "Page /docs/knots", "Page /docs/knots/bowline", "Page /docs/mending"]);
  const found = await firecrawl.map(`${SITE}/docs/`, { search: "twine", limit: 1, timeout: 240_000 });
  assert.deepEqual(found.links.map((link) => link.url), [`${SITE}/docs/mending`]);
  const all = await firecrawl.map(SITE, { timeout: 240_000 });
  assert.equal(all.links.length, 250);
  assert.doesNotMatch(JSON.stringify(all), /evil|zebracanary|private/);
});

test("the watcher gets every document, although it tries a WebSocket first", async () => {
  assert.ok("WebSocket" in globalThis);
  const watcher = firecrawl.watcher((await firecrawl.startCrawl(`${SITE}/docs/knots`)).id, quickly);
  /** @type {string[]} */
  const events = [];
  for (const name of ["document", "error", "done"]) watcher.on(name, () => events.push(name));
  await watcher.start();
  assert.deepEqual(events, ["document", "document", "done"]);
});

test("a POST that is repeated after a 502 starts one crawl", async (t) => {
  /** @type {string[]} */
  const ids = [];
  const gateway = createServer(async (request, response) => {
    const reply = await fetch(`${SERVER}/v2/crawl`, { method: "POST", headers: { Authorization: `Bearer ${TOKEN}` }, body: await text(request) });
    const body = await reply.text();
    response.writeHead(ids.push(JSON.parse(body).id) === 1 ? 502 : 200, { Connection: "close" }).end(body);
  }).listen(0, "127.0.0.1");
  t.after(() => gateway.close());
  await once(gateway, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (gateway.address());
  const { id } = await new Firecrawl({ apiUrl: `http://127.0.0.1:${port}`, apiKey: TOKEN, backoffFactor: 0.01 }).startCrawl(`${SITE}/held/`);
  assert.deepEqual(ids, [id, id]);
  await firecrawl.cancelCrawl(id);
});
