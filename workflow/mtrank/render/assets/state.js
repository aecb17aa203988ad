// What a reader chooses lives in the address, so that every view can be linked to.
"use strict";

const state = {
  get: (name) => new URLSearchParams(location.search).get(name) ?? "",
  getAll: (name) => new URLSearchParams(location.search).getAll(name),
  set(changes) {
    const url = new URL(location.href);
    for (const [name, values] of Object.entries(changes)) {
      url.searchParams.delete(name);
      for (const value of [values].flat()) if (value) url.searchParams.append(name, value);
    }
    history.replaceState(null, "", url);
    dispatchEvent(new Event("statechange"));
  },
  // The address is the one source of the view: `show` runs whenever that may have changed.
  watch(show) {
    for (const name of ["statechange", "popstate", "pageshow"]) addEventListener(name, () => show());
    show();
  },
};

// Strings become text nodes: no script of this site parses HTML.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Selects the value if the list has it, and the first option otherwise.
function choose(select, value) {
  select.selectedIndex = Math.max(0, [...select.options].findIndex((o) => o.value === value));
  return select.value;
}

// Says what a filter does to a section, above its first table.
function tell(section, words) {
  const note = section.querySelector(".filtered") ?? element("p", { className: "notice info filtered" });
  note.textContent = words;
  if (words) section.querySelector(".scroll, table, ul").before(note);
  else note.remove();
}

for (const control of document.querySelectorAll(".needs-script")) control.hidden = false;
addEventListener("submit", (event) => event.preventDefault());

const menu = document.querySelector(".menu") ?? element("details"); // a task of many pairs has none
addEventListener("click", (event) => menu.contains(event.target) || (menu.open = false));
menu.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
