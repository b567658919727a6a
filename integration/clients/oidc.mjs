// Signs in through oidc-provider, a certified OpenID provider, to a server behind a TLS proxy. signin_test.go starts it.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import Provider from "oidc-provider";
import { browser, giveToken, listen } from "./browser.mjs";

/** @typedef {import("playwright-core").Page} Page */

const { ADMIN, CLIENT_SECRET, ISSUER, PLAIN, SERVER, TOKENS_ONLY } = /** @type {Record<string, string>} */ (process.env);

/** @type {Record<string, string[]>} */
const groups = { ada: ["staff", "crawl-admins"], vic: ["staff"], eve: [] };
const provider = new Provider(ISSUER, {
  clients: [{ client_id: "baleen", client_secret: CLIENT_SECRET, redirect_uris: [`${SERVER}/auth/callback`] }],
  claims: { email: ["email", "email_verified"], groups: ["groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: groups[sub] }) }),
  pkce: { required: () => true },
  // The library's own login form and error page load a font from the Internet.
  features: { devInteractions: { enabled: false } },
  renderError: (context, error) => void (context.body = error),
});
const serveProvider = provider.callback();
const server = createServer(async (request, response) => {
  if (!request.url?.startsWith("/interaction/")) return serveProvider(request, response);
  if (request.method === "GET") {
    const form = `<form method="post"><input name="account" aria-label="Account"><button>Log in</button></form>`;
    return response.writeHead(200, { "Content-Type": "text/html" }).end(form);
  }
  const accountId = new URLSearchParams(await text(request)).get("account");
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: "baleen" });
  grant.addOIDCScope("openid email profile groups");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
});
await listen(server, Number(new URL(ISSUER).port));

/** @param {string} url */
async function visit(url) {
  const page = await (await browser.newContext({ ignoreHTTPSErrors: true })).newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

/** @param {string} account */
async function signInAs(account, path = "/") {
  const page = await visit(SERVER + path);
  await page.getByRole("link", { name: "single sign-on" }).click();
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Log in" }).click();
  await page.waitForURL(`${SERVER}/**`);
  return page;
}

/** @param {Page} page */
async function sessionCookie(page) {
  const cookie = (await page.context().cookies()).find(({ name }) => name === "baleen_session");
  return cookie && { secure: cookie.secure, httpOnly: cookie.httpOnly, sameSite: cookie.sameSite };
}

test("an admin signs in, comes back to the same place with a secure cookie, and signs out", async () => {
  const page = await signInAs("ada", "/?before=z#runs");
  assert.equal(page.url(), `${SERVER}/?before=z#runs`);
  assert.match(await page.locator(".who").innerText(), /^oidc:ada@example.com · admin/);
  assert.deepEqual(await sessionCookie(page), { secure: true, httpOnly: true, sameSite: "Lax" });

  await page.getByLabel("URL").fill("/docs/");
  await page.getByRole("button", { name: "Start crawl" }).click();
  await page.getByText("The URL has no host").waitFor(); // so a form passes the proxy and the check of its origin

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  assert.equal(await sessionCookie(page), undefined);
});

test("a person's groups decide their role", async () => {
  const viewer = await signInAs("vic");
  assert.match(await viewer.locator(".who").innerText(), / · viewer/);
  assert.equal(await viewer.getByLabel("URL").count(), 0);

  const stranger = await signInAs("eve");
  await stranger.getByText("Your account has no role here").waitFor();
  assert.equal(await sessionCookie(stranger), undefined);
});

test("a sign-in that the provider refuses gives no session", async () => {
  const page = await signInAs("");
  await page.getByRole("alert").getByText("did not confirm the sign-in").waitFor();
  assert.equal(await sessionCookie(page), undefined);
});

test("a token's cookie is secure behind TLS, though the proxy does not say so, and not without TLS", async () => {
  for (const url of [TOKENS_ONLY, PLAIN]) {
    const page = await visit(url);
    await giveToken(page, ADMIN);
    assert.deepEqual(await sessionCookie(page), { secure: url === TOKENS_ONLY, httpOnly: true, sameSite: "Lax" });
  }
});
