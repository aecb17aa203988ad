// Sorting. A table's data-sort names its parameter, which holds a column's key: "-key" descends.
"use strict";

const publishedOrder = new Map();
const collator = new Intl.Collator("en", { numeric: true });

function sortTable(table) {
  const headings = [...table.tHead.rows[0].cells];
  const find = (order) => headings.findIndex((h) => h.dataset.key === order.replace(/^-/, ""));
  const asked = state.get(table.dataset.sort);
  const order = find(asked) < 0 ? (table.dataset.fallback ?? "") : asked;
  const column = find(order);
  const sign = order.startsWith("-") ? -1 : 1;
  const published = publishedOrder.get(table);
  const rows = [...published];
  for (const heading of headings) heading.removeAttribute("aria-sort");
  if (column >= 0) {
    headings[column].setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    const compare = headings[column].matches(".name, .text") ? collator.compare : (a, b) => a - b;
    rows.sort((one, other) => {
      const [a, b] = [one, other].map((row) => row.cells[column].dataset.value);
      return a && b ? sign * compare(a, b) : !a - !b; // a missing value is last either way
    });
  }
  if (rows.some((row, at) => row !== table.tBodies[0].rows[at])) table.tBodies[0].append(...rows);
  table.classList.toggle("sorted", rows.some((row, at) => row !== published[at]));
}

function makeSortable(heading) {
  const button = element("button", { type: "button" }, ...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const now = heading.getAttribute("aria-sort");
    const descending = now ? now === "ascending" : "descending" in heading.dataset;
    state.set({ [table.dataset.sort]: (descending ? "-" : "") + heading.dataset.key });
  });
}

for (const table of document.querySelectorAll("table[data-sort]")) {
  publishedOrder.set(table, [...table.tBodies[0].rows]);
  table.querySelectorAll("th[data-key]").forEach(makeSortable);
  state.watch(() => sortTable(table));
}

// Inside a frame that scrolls sideways, no style can hold headings at the window's top.
function holdHeadings() {
  for (const table of document.querySelectorAll(".scroll > table")) {
    const { top, height } = table.getBoundingClientRect();
    const shift = Math.max(0, Math.min(-top, height - table.tHead.offsetHeight));
    table.tHead.style.translate = shift && table.parentElement.matches(".overflows") ? `0 ${shift}px` : "";
  }
}
addEventListener("scroll", holdHeadings, { passive: true });

// A table that needs no sideways scrolling is no tab stop.
for (const frame of document.querySelectorAll(".scroll")) {
  const observer = new ResizeObserver(() => {
    const fits = frame.firstElementChild.offsetWidth <= frame.clientWidth;
    frame.classList.toggle("fits", fits);
    frame.classList.toggle("overflows", !fits);
    frame.tabIndex = fits ? -1 : 0;
    holdHeadings();
  });
  observer.observe(frame);
  observer.observe(frame.firstElementChild);
}
