// Runs before a page's own scripts. settle.go calls these functions until the page has nothing more to show.
(() => {
  if (window !== top) return;

  window.outerWidth = innerWidth;
  window.outerHeight = innerHeight;
  // A window keeps these from its last page.
  window.name = "";
  try {
    sessionStorage.clear();
  } catch {
    // A sandboxed page has none.
  }

  const QUIET_MS = 20; // without a change, besides a frame
  const RESTLESS_MS = 2000; // of changes, after which they count as a ticker's
  const BLANK_MS = 200; // that a page with next to no text gets to show some
  const BUSY_BLANK_MS = 3000; // if it has begun work whose end cannot be seen
  const TIMER_HORIZON_MS = 5000;
  const MAX_TIMER_ROUNDS = 8;
  const MAX_SCREENS = 30;

  const { setTimeout, clearTimeout, requestAnimationFrame, MutationObserver, Promise } = window;
  const now = performance.now.bind(performance);
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  // A frame runs scroll handlers and intersection observers, and a task after it sees what they did.
  const frame = () => new Promise((wake) => requestAnimationFrame(() => setTimeout(wake)));

  // Changes to the text, in shadow roots too.
  const roots = [document];
  let changes = 0;
  let removedText = 0;
  const observer = new MutationObserver((records) => {
    changes++;
    for (const record of records) for (const node of record.removedNodes) removedText += node.textContent.length;
  });
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true });
  observe(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    roots.push(root);
    observe(root);
    return root;
  };
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

  // Short timers are run early once all else is quiet, so that nobody waits for them.
  const timers = new Map();
  let skipped = 0;
  let timerRounds = 0;
  window.setTimeout = (handler, delay, ...args) => {
    if (typeof handler !== "function") return setTimeout(handler, delay, ...args);
    const run = () => {
      timers.delete(id);
      handler.apply(window, args);
    };
    const id = setTimeout(run, delay);
    const wait = Number(delay) || 0;
    if (skipped + wait <= TIMER_HORIZON_MS) timers.set(id, { run, due: now() + skipped + wait });
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  async function runTimers() {
    if (timers.size === 0 || timerRounds++ >= MAX_TIMER_ROUNDS) return false;
    const before = changes + calls;
    for (const [id, timer] of [...timers].sort((a, b) => a[1].due - b[1].due)) {
      if (!timers.has(id)) continue;
      clearTimeout(id);
      skipped = Math.max(skipped, timer.due - now());
      try {
        timer.run();
      } catch {
        // It is the page's own error.
      }
      await sleep(0);
      if (changes + calls > before) break; // A later timer may be the time limit of what this one began.
    }
    return true;
  }

  function watch(owner, names, onUse) {
    const noting = (use) => (...args) => {
      onUse();
      return use(...args);
    };
    for (const name of names) {
      if (!owner?.[name]) continue;
      owner[name] = new Proxy(owner[name], { apply: noting(Reflect.apply), construct: noting(Reflect.construct) });
    }
  }

  let calls = 0;
  watch(window, ["fetch"], () => calls++);
  watch(XMLHttpRequest.prototype, ["send"], () => calls++);

  let isBusy = false;
  for (const [owner, names] of [
    [window, ["setInterval", "requestAnimationFrame", "requestIdleCallback", "Worker", "SharedWorker"]],
    [window.WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]],
    [window.indexedDB, ["open"]],
    [window.SubtleCrypto?.prototype, ["deriveBits", "deriveKey", "generateKey"]],
  ]) {
    watch(owner, names, () => (isBusy = true));
  }

  // Scrolling costs a frame for each screen, so only a page that would notice is scrolled.
  let watchesScroll = false;
  const { observe: observeIntersection } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (target) {
    watchesScroll = true;
    observeIntersection.call(this, target);
  };
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    // React listens for every event on its root, whatever the page needs.
    const isReactRoot = () => Object.keys(this ?? {}).some((key) => key.startsWith("_reactListening"));
    if (type === "scroll" && (this === document || !isReactRoot())) watchesScroll = true;
    return addEventListener.call(this ?? window, type, ...rest);
  };

  function scroller() {
    const page = document.scrollingElement;
    if (page?.scrollHeight > innerHeight) return page;
    for (let e = document.elementFromPoint(innerWidth / 2, innerHeight / 2); e; e = e.parentElement) {
      if (e.scrollHeight > e.clientHeight && /auto|scroll/.test(getComputedStyle(e).overflowY)) return e;
    }
    return page;
  }

  let screens = 0;
  let removedBeforeScroll;
  async function scrollOn() {
    const box = scroller();
    if (!box || !(watchesScroll || window.onscroll || box.onscroll || all("iframe[loading=lazy]").length)) return false;
    removedBeforeScroll ??= removedText;
    const [first, before] = [screens, changes + calls];
    while (screens < MAX_SCREENS && changes + calls === before) {
      const from = box.scrollTop;
      box.scrollBy({ top: box.clientHeight, behavior: "instant" });
      if (box.scrollTop === from) break;
      screens++;
      await frame();
    }
    return screens > first;
  }

  // The page stays at its end, since text that fades in may fade out again. But a list that keeps only the rows
  // in view is read from its start.
  let returned = false;
  function scrollBack() {
    if (returned || !(removedText - removedBeforeScroll > 2000)) return false;
    returned = true;
    screens = MAX_SCREENS;
    scroller().scrollTo({ top: 0, behavior: "instant" });
    return true;
  }

  // What a reader opens with one click is opened, so that the browser can judge the text inside.
  const force = (e, property, value) => e.style.setProperty(property, value, "important");
  const isShown = (e) => e.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const isControl = (e) => isShown(e) && e.offsetWidth > 4 && e.offsetHeight > 4 && e.innerText.trim() !== "";
  function openPanel(panel) {
    if (!panel || isShown(panel) || panel.matches("dialog, [role=dialog], [role=menu], [role=listbox], [role=tooltip]")) return;
    if (/absolute|fixed/.test(getComputedStyle(panel).position)) return;
    panel.removeAttribute("hidden");
    panel.removeAttribute("aria-hidden");
    if (getComputedStyle(panel).display === "none") force(panel, "display", "block");
    force(panel, "opacity", "1");
  }
  function openPanels() {
    for (const details of all("details:not([open])")) {
      details.removeAttribute("name");
      details.open = true;
    }
    const tabs = all("[role=tab]").filter(isControl);
    all("[role=tabpanel]").slice(0, tabs.length).forEach(openPanel);
    for (const control of [...tabs, ...all("[aria-expanded=false][aria-controls]").filter(isControl)]) {
      openPanel(control.getRootNode().getElementById(control.getAttribute("aria-controls")));
    }
  }

  // MathJax draws its letters by CSS or SVG, where they are no text. So the browser lays the same formula out as MathML.
  function showFormulas() {
    const { startup } = window.MathJax ?? {};
    for (const item of startup?.document?.math ?? []) {
      if (!item.typesetRoot) continue;
      const formula = new DOMParser().parseFromString(startup.toMML(item.root), "text/html").querySelector("math");
      if (item.inputJax.name === "TeX") formula.setAttribute("alttext", item.math.trim());
      item.typesetRoot.replaceChildren(formula);
    }
  }

  let seenChanges = 0;
  let restless = 0;
  let blank = 0;
  const functions = {
    async isQuiet() {
      const began = now();
      await Promise.all([frame(), sleep(QUIET_MS)]);
      const changed = changes > seenChanges;
      seenChanges = changes;
      if (document.readyState !== "complete") return false;
      restless += changed ? Math.min(now() - began, 2 * QUIET_MS) : 0;
      return !changed || restless > RESTLESS_MS;
    },
    async act() {
      const before = changes + calls;
      const ranTimers = await runTimers();
      // Timers that have changed nothing share their wait for quiet with the scrolling.
      if (changes + calls > before || (await scrollOn()) || ranTimers || scrollBack()) return true;
      const length = roots.reduce((sum, root) => sum + ((root.body?.innerText ?? root.textContent)?.length ?? 0), 0);
      if (length > 30 || blank >= (isBusy || timers.size > 0 ? BUSY_BLANK_MS : BLANK_MS)) return false;
      blank += 100;
      await sleep(100);
      return true;
    },
    has: (selector) => all(selector).length > 0,
    finish() {
      openPanels();
      // Such text has no box while it is off the screen, and is not hidden.
      const lazy = all("*").filter((e) => getComputedStyle(e).contentVisibility === "auto");
      lazy.forEach((e) => force(e, "content-visibility", "visible"));
      for (const animation of roots.flatMap((root) => root.getAnimations())) {
        if (animation.playState === "running" && Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
          animation.finish();
        }
      }
      showFormulas();
    },
  };
  Object.defineProperty(window, "__baleen", { value: Object.freeze(functions) });
})();
