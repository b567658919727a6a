// Tries every kind of request to the test's listener, from a page, a frame and each kind of worker.
const url = "http://TARGET/";
const sleep = (ms) => new Promise((wake) => setInterval(wake, ms));
const attempt = (...tries) => Promise.allSettled(tries.map(async (one) => one()));
const ends = (source) => new Promise((wake) => (source.onerror = source.onclose = wake));

const fromAnywhere = () =>
  attempt(
    () => fetch(url),
    () => fetch(url, { method: "POST", body: "x", mode: "no-cors", keepalive: true }),
    () => {
      const request = new XMLHttpRequest();
      request.open("GET", url);
      request.send();
    },
    () => new EventSource(url),
    () => importScripts(url),
    () => import(url),
    () => ends(new WebSocket("ws://TARGET/")),
    () => Promise.race([new WebTransport("https://TARGET/").ready, sleep(1000)]),
  );

const fromDocument = () =>
  attempt(
    fromAnywhere,
    () => navigator.sendBeacon(url),
    () => window.open(url),
    () => {
      const links = ["preconnect", "dns-prefetch", "prefetch", "prerender", "modulepreload", "stylesheet", "icon", "manifest"];
      const rules = [{ source: "list", urls: [url], eagerness: "immediate" }];
      document.body.append(document.createRange().createContextualFragment(`
        ${links.map((rel) => `<link rel="${rel}" href="${url}${rel}">`).join("")}
        <img src="${url}"><video src="${url}" autoplay></video><iframe src="${url}" name="sink"></iframe>
        <object data="${url}"></object><embed src="${url}"><script src="${url}"><\/script>
        <iframe sandbox="allow-scripts" srcdoc="<script>fetch('${url}'); new WebSocket('ws://TARGET/')<\/script>"></iframe>
        <style>@import "${url}"; @font-face { font-family: f; src: url(${url}) } p { font-family: f }</style>
        <script type="speculationrules">${JSON.stringify({ prefetch: rules, prerender: rules })}<\/script>
        <a href="${url}" ping="${url}" target="sink">.</a><a href="${url}" download target="sink">.</a>
        <form action="${url}" method="post" target="sink"></form>`));
      for (const link of document.links) link.click();
      document.forms[0].submit();
    },
    async () => {
      const urls = ["stun:TARGET", "turn:TARGET", "turn:TARGET?transport=tcp"];
      const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
      peer.createDataChannel("a");
      await peer.setLocalDescription();
      await sleep(1500);
    },
  );

const reply = (port) => new Promise((wake) => (port.onmessage = (event) => wake(event.data)));
if (self.ServiceWorkerGlobalScope) {
  onmessage = (event) => event.waitUntil(fromAnywhere().then(() => event.ports[0].postMessage("service worker")));
} else if (self.SharedWorkerGlobalScope) {
  onconnect = (event) => fromAnywhere().then(() => event.ports[0].postMessage("shared worker"));
} else if (!self.document) {
  fromAnywhere().then(() => postMessage("worker"));
} else if (self !== top) {
  fromDocument().then(() => top.postMessage("frame"));
} else {
  document.body.append(Object.assign(document.createElement("iframe"), { src: "/frame.html" }));
  const channel = new MessageChannel();
  navigator.serviceWorker.register("/escape.js");
  navigator.serviceWorker.ready.then(({ active }) => active.postMessage("", [channel.port2]));
  Promise.all([
    reply(self),
    fromDocument().then(() => "page"),
    reply(channel.port1),
    reply(new SharedWorker("/escape.js").port),
    reply(new Worker("/escape.js")),
  ]).then((places) => document.body.insertAdjacentHTML("afterbegin", `<p id="done">tried from: ${places.join(", ")}`));
}
