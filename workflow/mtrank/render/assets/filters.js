// A pair's track and domain filters. Neither ever rewrites the published AutoRank.
"use strict";

const filters = document.getElementById("filters");
const ranking = document.getElementById("ranking");
const matrix = document.getElementById("matrix");
const human = document.getElementById("human-ranking");
const views = JSON.parse(document.getElementById("domain-views").textContent);
const standings = publishedOrder.get(ranking);
const headings = [...ranking.tHead.rows[0].cells];
const autorankColumn = headings.findIndex((heading) => heading.dataset.key === "autorank");
const publishedCells = new Map(standings.map((row) => [row, [...row.cells]]));
const publishedLabel = element("small");
headings[autorankColumn].firstElementChild.prepend(publishedLabel);

function showTrack(track) {
  const isHidden = (row) => track !== "" && ![row.dataset.track, row.dataset.kind].includes(track);
  const hidden = new Set(standings.filter(isHidden).map((row) => row.dataset.system));
  const ranked = standings.filter((row) => !row.matches(".run"));
  const shown = `${ranked.filter((row) => !isHidden(row)).length} of ${ranked.length}`;
  if (track) hidden.add(""); // a judged reference has no track
  for (const row of document.querySelectorAll("tr[data-system]")) {
    row.hidden = hidden.has(row.dataset.system);
    row.closest("table").classList.toggle("narrowed", hidden.size > 0);
  }
  for (const table of document.querySelectorAll(".matrix")) {
    const rivals = [...table.tBodies[0].rows];
    for (const row of table.rows) rivals.forEach((rival, at) => (row.cells[at + 1].hidden = rival.hidden));
  }
  const name = filters.elements.track?.selectedOptions[0].text;
  return track && `${name} only: ${shown} systems. Every number still comes from the whole field.`;
}

function domainCell([text, heat, value] = ["–", 0, ""], className = "") {
  const cell = element("td", { className: `h${heat} ${className}` }, text);
  cell.dataset.value = value;
  return cell;
}

function showDomain(name) {
  const view = views.find((candidate) => candidate.name === name);
  if (name !== (ranking.dataset.domain ?? "")) redraw(view); // or a sorted heading would lose the focus
  ranking.dataset.domain = name;
  if (!view) return name && `The automatic ranking has no “${name}” of its own, and covers all domains.`;
  const segments = `${view.segments} segment${view.segments === 1 ? "" : "s"}`;
  return (
    `The metrics and the added AutoRank column cover “${name}” only (${segments}). ` +
    "The published AutoRank and every other number still cover all domains."
  );
}

function redraw(view) {
  ranking.querySelector("th[data-key=domain]")?.remove();
  for (const [row, cells] of publishedCells) {
    const inDomain = view?.cells[row.dataset.system];
    const shown = cells.map((cell, at) => {
      const key = headings[at].dataset.key;
      if (!view || !key.startsWith("m:")) return cell;
      return domainCell(inDomain?.[key], cell.matches(".extra") ? "extra" : "");
    });
    if (view) shown.splice(autorankColumn, 0, domainCell(inDomain?.domain, "autorank"));
    row.replaceChildren(...shown);
  }
  publishedLabel.textContent = view ? "published " : "";
  ranking.dataset.fallback = view ? "domain" : "";
  if (!view) return;
  const heading = element("th", { scope: "col" }, element("small", {}, `${view.name} only`), " AutoRank\xa0↓");
  heading.dataset.key = "domain";
  headings[autorankColumn].before(heading);
  makeSortable(heading);
}

// The human table has a column for each domain, so it shows that one alone, and sorts by it.
function showHumanDomain(name) {
  if (!human) return "";
  const own = human.querySelector(`th[data-domain="${CSS.escape(name)}"]`);
  for (const cell of human.querySelectorAll("[data-domain]")) cell.hidden = own !== null && cell.dataset.domain !== name;
  human.dataset.fallback = own ? ("descending" in own.dataset ? "-" : "") + own.dataset.key : "";
  sortTable(human);
  if (!name) return "";
  return own ? `The human table is ordered by “${name}”; its other columns cover all domains.` : `People have no scores of their own for “${name}”.`;
}

function applyFilters() {
  const [track, domain] = ["track", "domain"].map((name) =>
    filters.elements[name] ? choose(filters.elements[name], state.get(name)) : "",
  );
  const [narrowed, byPeople, automatic] = [showTrack(track), showHumanDomain(domain), showDomain(domain)];
  const own = { human: byPeople, results: automatic };
  const status = document.getElementById("filtered");
  status.textContent = [narrowed, byPeople, automatic].join(" ").trim();
  for (const section of document.querySelectorAll("section:has(table)")) {
    const whole = "This covers all systems, whatever their track.";
    const notes = [
      track && (section.querySelector("tr[data-system]") ? narrowed : whole),
      domain && (own[section.id] ?? `This covers all domains, not “${domain}” alone.`),
    ];
    if (!section.contains(status)) tell(section, notes.join(" ").trim());
  }
  sortTable(ranking);
}

filters.addEventListener("change", ({ target }) => state.set({ [target.name]: target.value }));
state.watch(applyFilters);

matrix?.addEventListener("mouseover", ({ target }) => {
  if (!target.matches("td:not(.self)")) return;
  const one = target.parentElement.cells[0].dataset.value;
  const other = matrix.rows[0].cells[target.cellIndex].textContent;
  const verdicts = { win: "is significantly better than", loss: "is significantly worse than" };
  target.title = target.className
    ? `${one} ${verdicts[target.className]} ${other}`
    : `${one} is ahead of ${other} in ${target.textContent}% of resamples`;
});
