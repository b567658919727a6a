// Keeps a view up to date: fetches it again, and changes what differs in its parts.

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

/** @param {Element} element @returns {string} What two elements share if one is a newer state of the other. */
const identity = (element) => [element.tagName, element.id, element.getAttribute("href")].join();

/**
 * Makes a node like another. What is the same stays, and with it a selection, the focus and an open menu.
 * @param {ChildNode} node @param {ChildNode} fresh
 */
function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (!(node instanceof Element && fresh instanceof Element) || identity(node) !== identity(fresh)) return node.replaceWith(fresh);
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value !== null && value !== node.getAttribute(name)) node.setAttribute(name, value);
    if (value === null && name !== "open") node.removeAttribute(name);
  }
  const [children, freshChildren] = [[...node.childNodes], [...fresh.childNodes]];
  freshChildren.forEach((child, i) => (i < children.length ? update(children[i], child) : node.append(child)));
  children.slice(freshChildren.length).forEach((child) => child.remove());
}

/** @param {Document} fresh @returns {boolean} Whether all parts are now up to date. */
function swap(fresh) {
  if (pressed) return false;
  for (const part of document.querySelectorAll("[data-part]")) {
    const next = fresh.getElementById(part.id);
    const focused = part.querySelector("a:focus");
    if (next) update(part, next);
    if (focused && !focused.isConnected) {
      [...part.querySelectorAll("a")].find((link) => identity(link) === identity(focused))?.focus({ preventScroll: true });
    }
  }
  return true;
}

/** @param {number} status */
function showConnection(status) {
  const chip = document.getElementById("offline");
  chip?.toggleAttribute("hidden", status === 200);
  chip?.replaceChildren(status === 429 ? "too many requests, waiting" : "reconnecting");
}

async function follow() {
  for (let live = true, pause = 500; live; ) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const began = performance.now();
    const { status, response } = await fetchView();
    if (status === 401 || status === 404) location.reload(); // signed out, or the run is gone
    showConnection(status);
    if (status === 200 && response && swap(response)) live = "live" in response.body.dataset;
    // A view that is slow to make is asked for less often.
    pause = Math.max(document.querySelector(".RUNNING") && status === 200 ? 1000 : 5000, 4 * (performance.now() - began));
  }
}

if ("live" in document.body.dataset) follow();
