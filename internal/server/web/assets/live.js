// Keeps a view up to date: fetches it again, and swaps in the parts that changed.

/** @returns {Promise<XMLHttpRequest>} The browser parses the reply, so no markup passes through a string here. */
function fetchView() {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", location.href);
    request.responseType = "document";
    request.timeout = 30_000;
    request.onloadend = () => resolve(request);
    request.send();
  });
}

let pressed = false; // a link that is swapped between press and release loses its click
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => (pressed = type === "pointerdown"));
}

/** @param {Document} fresh @returns {boolean} Whether all parts are now up to date. */
function swap(fresh) {
  if (pressed || getSelection()?.type === "Range") return false;
  for (const part of document.querySelectorAll("[data-part]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.isEqualNode(part)) continue;
    const focused = part.querySelector("a:focus")?.getAttribute("href");
    part.replaceWith(next);
    [...next.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
  }
  return true;
}

async function follow() {
  for (let live = true, pause = 500; live; ) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const began = performance.now();
    const { status, response } = await fetchView();
    if (status === 401 || status === 404) location.reload(); // signed out, or the run is gone
    document.getElementById("offline")?.toggleAttribute("hidden", status === 200);
    if (status === 200 && response && swap(response)) live = "live" in response.body.dataset;
    // A view that is slow to make is asked for less often.
    pause = Math.max(document.querySelector(".RUNNING") && status === 200 ? 1000 : 5000, 4 * (performance.now() - began));
  }
}

if ("live" in document.body.dataset) follow();
