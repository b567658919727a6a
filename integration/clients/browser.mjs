// What the scripts that use the web page share.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, afterEach } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { CHROMIUM, SERVER } = /** @type {Record<string, string>} */ (process.env);

export const browser = await chromium.launch({
  executablePath: CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => browser.close());

/** Serves on loopback until the tests end. @param {import("node:http").Server} server @returns {Promise<string>} Its URL. */
export async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * Signs in, and gathers in `faults` what must never happen: a dialog, a script's error, a breach of the policy, a request to another origin.
 * @param {string} token
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function signIn(token, options = {}, path = "/") {
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  page.on("dialog", (dialog) => dialog.dismiss().then(() => faults.push("a dialog")));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`${SERVER}/`) || faults.push(request.url()));
  await page.goto(SERVER + path);
  await giveToken(page, token);
  assert.deepEqual(faults, []);
  return { page, faults };
}

/** @param {Page} page @param {string} token */
export async function giveToken(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Sign out" }).waitFor();
}

/** Starts a crawl, and waits for a state of its run. @param {Page} page @param {string} url */
export async function submit(page, url, state = "running") {
  await page.getByLabel("URL").fill(url);
  await page.getByRole("button", { name: "Start crawl" }).click();
  await page.locator("#state", { hasText: state }).waitFor();
}

/** Has axe-core check a view at desktop width in light colours, and at a phone's in dark ones. @param {Page} page */
export async function assertAccessible(page) {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of /** @type {const} */ ([[390, "dark"], [1280, "light"]])) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    /** @type {import("axe-core").Result[]} */
    const violations = await page.evaluate("axe.run({ preload: false }).then((results) => results.violations)");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], page.url());
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, `${page.url()} scrolls sideways`);
  }
}
