// What the forms cannot do without a script.

/** @param {Element} field @returns {boolean} */
function isSet(field) {
  if (field instanceof HTMLSelectElement) return field.selectedIndex > 0;
  return field instanceof HTMLInputElement && (field.type === "checkbox" ? field.checked : field.value !== "");
}

// After Back, a browser fills the options in again, but leaves them folded. It may do so just after this event.
addEventListener("pageshow", () =>
  setTimeout(() => {
    const options = document.querySelector("details#options");
    if (options && [...options.querySelectorAll("input, select")].some(isSet)) options.setAttribute("open", "");
  }),
);

// The server never sees a link's fragment, so the sign-in has to carry it.
const next = document.querySelector("input[name=next]");
if (next instanceof HTMLInputElement && !next.value.includes("#")) next.value += location.hash;
const login = document.querySelector("a#login");
if (login instanceof HTMLAnchorElement) login.search += encodeURIComponent(location.hash);

// A review that was sent with nothing ticked would have to be fetched again.
const allow = document.querySelector("button#allow");
allow?.addEventListener("click", (event) => {
  const ticked = document.querySelector("input[name=passage]:checked") !== null;
  document.getElementById("none-ticked")?.toggleAttribute("hidden", ticked);
  if (!ticked) event.preventDefault();
});

// The second click of a double click would be refused, as the first has deleted the run or taken the name.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
});

addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" ? document.querySelector(".menu[open]") : null;
  menu?.removeAttribute("open");
  menu?.querySelector("summary")?.focus();
});
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (target instanceof Node && !menu.contains(target)) menu.removeAttribute("open");
  }
});
