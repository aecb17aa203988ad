// The segment browser. It loads the test set, and then only the systems that are chosen.
"use strict";

const PAGE_SIZE = 20;
const form = document.getElementById("choices");
const fields = form.elements;
const summary = document.getElementById("summary");
const pager = document.getElementById("pager");
const requests = new Map();
let testset;
let latestDrawing = 0;

// Each data file calls this.
function receive(data) {
  document.currentScript.resolve(data);
}

function load(name) {
  if (!requests.has(name)) {
    const request = new Promise((resolve, reject) => {
      const src = `${form.dataset.folder}${name}.js`;
      const onerror = () => {
        requests.delete(name);
        reject(new Error(`${src} could not be loaded.`));
      };
      document.head.append(element("script", { src, resolve, onerror }));
    });
    requests.set(name, request);
  }
  return requests.get(name);
}

// A link that names one system compares it with its neighbour in the ranking.
function chosenSystems() {
  const ids = testset.systems.map((system) => system.id);
  const asked = state.getAll("system");
  const chosen = [...new Set(asked.filter((id) => ids.includes(id)))].slice(0, fields.system.length);
  if (!chosen.length) chosen.push(ids[0]);
  const neighbour = ids[ids.indexOf(chosen[0]) - 1] ?? ids[1];
  if (chosen.length === 1 && neighbour && !asked.includes("_")) chosen.push(neighbour);
  return chosen;
}

// How far the first system is ahead of the best other one. Alone, it is compared with its mean.
function leads(systems, metric) {
  const [first, ...others] = systems.map((system) =>
    system.scores[metric.id].map((score) => (score === null ? NaN : metric.sign * score)),
  );
  const known = first.filter(Number.isFinite);
  const mean = known.reduce((sum, merit) => sum + merit, 0) / known.length;
  return first.map((own, at) => {
    const rivals = others.length ? others.map((merits) => merits[at]) : [mean];
    const gap = Math.max(own, ...rivals) - Math.min(own, ...rivals);
    return { gap, ahead: own - Math.max(...rivals), behind: Math.max(...rivals) - own };
  });
}

function matchingSegments(systems, view) {
  const columns = [testset.sources, ...testset.references.map(([, texts]) => texts)];
  columns.push(...systems.map((system) => system.texts));
  const found = [...testset.sources.keys()].filter(
    (at) =>
      (!view.domain || testset.domains[at] === view.domain) &&
      columns.some((texts) => folded(texts[at]).includes(view.q)),
  );
  if (!view.leads || view.order === "text") return found;
  const size = (at) => (Number.isNaN(view.leads[at].gap) ? -Number.MAX_VALUE : view.leads[at][view.order]);
  return found.sort((a, b) => size(b) - size(a));
}

function passage(className, label, language, nodes, ...below) {
  const text = element("p", { className: "passage", ...language }, ...nodes);
  if (!text.textContent.trim()) text.replaceChildren(element("em", { lang: "en", className: "quiet" }, "empty"));
  return element("div", { className }, element("h3", {}, element("bdi", {}, label)), text, ...below);
}

const signed = (value, decimals) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(decimals);

function scoreList(system, first, at) {
  const items = testset.metrics.map(({ id, label, decimals, sign }) => {
    const [score, base] = [system.scores[id][at], first.scores[id][at]];
    const item = element("li", {}, `${label} `, element("b", {}, score?.toFixed(decimals) ?? "no score"));
    const change = score === null || base === null ? 0 : Number((score - base).toFixed(decimals));
    if (change) {
      const text = signed(change, decimals);
      item.append(" ", element("span", { className: `change ${change * sign > 0 ? "h3" : "h-3"}` }, text));
    }
    return item;
  });
  return element("ul", { className: "scores" }, ...items);
}

function translation(system, systems, at, view) {
  const text = system.texts[at];
  const spans = view.marker ? system.spans[view.marker]?.[at] : undefined;
  const other = (system === systems[0] ? systems[1] : systems[0])?.texts ?? testset.references[0]?.[1];
  let nodes = [text];
  if (spans) nodes = markErrors(text, spans);
  if (view.mark === "differences" && other) nodes = markDifferences(text, other[at], testset.target.lang);
  const wordsOf = ([start, end]) =>
    start < end ? element("q", testset.target, [...text].slice(start, end).join("")) : "(no place in the text)";
  const errors = (spans ?? []).map((span) =>
    element("li", {}, element("mark", { className: span[2] }, describeError(span)), " ", wordsOf(span)),
  );
  const below = [scoreList(system, systems[0], at)];
  if (errors.length) below.unshift(element("ul", { className: "scores errors" }, ...errors));
  return passage("translation", system.name, testset.target, nodes, ...below);
}

// The present view, with these systems and without its page.
function addressWith(systems, changes) {
  const link = new URL(location.href);
  if (!link.searchParams.has("system")) for (const { id } of systems) link.searchParams.append("system", id);
  for (const name of ["page", "segment"]) link.searchParams.delete(name);
  for (const [name, value] of Object.entries(changes)) link.searchParams.set(name, value);
  return link;
}

function segment(at, systems, view) {
  const link = addressWith(systems, { segment: at + 1 });
  const facts = [testset.domains[at], testset.documents[at]].filter(Boolean).join(" · ");
  const header = element("header", {}, element("h2", {}, element("a", { href: link }, `Segment ${testset.numbers[at]}`)), element("bdi", {}, facts));
  const { ahead, gap } = view.leads?.[at] ?? {};
  if (systems.length > 1 && Number.isFinite(ahead)) {
    const { label, sign, decimals } = view.metric;
    let words = `${label}: ${systems[0].name} ${ahead ? `${signed(sign * ahead, decimals)}, ${ahead > 0 ? "ahead of" : "behind"}` : "level with"}`;
    words += systems.length > 2 ? ` the best other; largest gap ${gap.toFixed(decimals)}` : ` ${systems[1].name}`;
    header.append(element("bdi", { className: "gap" }, words));
  }
  const given = [
    passage("source", "Source", testset.source, [testset.sources[at]]),
    ...testset.references.map(([name, texts], index) => {
      const spans = (view.marker === "human" && testset.referenceSpans[index][at]) || [];
      return passage("reference", `Reference ${name}`, testset.target, markErrors(texts[at], spans));
    }),
  ];
  const translations = systems.map((system) => translation(system, systems, at, view));
  const rows = [element("div", { className: "given" }, ...given), element("div", {}, ...translations)];
  return element("article", { className: "segment" }, header, ...rows);
}

function showKey(systems, view) {
  const mark = (className, text) => element("mark", { className }, text);
  const against = systems.length > 1 ? "the first system (in the first: from the second)" : "the reference";
  const items = view.marker ? SEVERITIES.map((severity) => [mark(severity, severity), " error"]) : [];
  if (view.mark === "differences") items.push([mark("differs", "Marked"), ` words differ from ${against}`]);
  if (systems.length > 1 && view.metric) items.push(["Differences in score are from the first system: blue is better"]);
  document.getElementById("key").replaceChildren(...items.map((item) => element("li", {}, ...item)));
}

async function draw() {
  const drawing = ++latestDrawing;
  const ids = chosenSystems();
  fields.system.forEach((select, at) => {
    choose(select, ids[at]);
    select.parentElement.hidden = at > ids.length || at >= testset.systems.length;
  });
  const view = { q: folded(state.get("q").trim()) };
  if (fields.q.value !== state.get("q")) fields.q.value = state.get("q");
  summary.textContent = "Loading…";
  const loaded = await Promise.all(ids.map((id) => load(`systems/${id}`)));
  if (drawing !== latestDrawing) return;
  const systems = ids.map((id, at) => ({ ...testset.systems.find((s) => s.id === id), ...loaded[at] }));
  // By default, scores that all have and marks that the first has: people may not have judged some.
  const isScored = ({ id }) => systems.every((system) => system.scores[id].some((score) => score !== null));
  const marker = testset.markers.find(({ id }) => id in systems[0].spans || systems[0].scores[id]?.some(Number.isFinite));
  const usual = { metric: testset.metrics.find(isScored)?.id, mark: marker ? `errors:${marker.id}` : "differences" };
  for (const name of ["metric", "order", "domain", "mark"]) view[name] = choose(fields[name], state.get(name) || usual[name]);
  view.metric = testset.metrics.find(({ id }) => id === view.metric);
  view.marker = view.mark.startsWith("errors:") ? view.mark.slice("errors:".length) : "";
  view.leads = view.metric && leads(systems, view.metric);

  const only = state.get("segment") - 1;
  const found = only in testset.sources ? [only] : matchingSegments(systems, view);
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, parseInt(state.get("page")) || 1));
  const shown = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  document.getElementById("segments").replaceChildren(...shown.map((at) => segment(at, systems, view)));
  if (view.q) for (const passage of document.querySelectorAll(".passage")) markHits(passage, view.q);
  summary.replaceChildren(`${found.length} of ${testset.sources.length} segments. `);
  if (only in testset.sources) summary.append(element("a", { href: addressWith(systems, {}) }, "Show all"));
  else if (view.order !== "text" && view.leads?.every(({ gap }) => Number.isNaN(gap))) {
    summary.append(`No segment has a ${view.metric.label} score for all these systems, so they are in the test set's order. `);
  }
  if (state.get("segment") && !(only in testset.sources)) summary.append("The segment that the link names is not here. ");
  const textless = state.getAll("system").some((id) => id !== "_" && !ids.includes(id));
  if (textless) summary.append("A system that the link names has no translations here.");
  showKey(systems, view);
  pager.hidden = pages === 1;
  pager.dataset.page = page;
  pager.children[1].textContent = `Page ${page} of ${pages}`;
  [pager.children[0].disabled, pager.children[2].disabled] = [page === 1, page === pages];
}

const report = (error) => (summary.textContent = error.message);

async function start() {
  summary.textContent = "Loading…";
  testset = await load("testset");
  document.getElementById("canary").textContent = testset.canary ?? "";
  if (!testset.systems.length) throw new Error("No system in this pair has published translations.");
  const options = (items) => items.map(([text, value]) => new Option(text, value));
  for (const select of fields.system) {
    select.append(...options(testset.systems.map(({ id, name, place }) => [`${place}. ${name}`, id])));
  }
  fields.metric.append(...options(testset.metrics.map(({ id, label }) => [label, id])));
  fields.domain.append(...options([...new Set(testset.domains)].filter(Boolean).sort().map((d) => [d, d])));
  fields.mark.prepend(...options(testset.markers.map(({ id, label }) => [`Errors by ${label}`, `errors:${id}`])));
  fields.metric.parentElement.hidden = fields.order.parentElement.hidden = !testset.metrics.length;
  fields.domain.parentElement.hidden = fields.domain.length < 3;
  form.hidden = false;
  state.watch(() => draw().catch(report));
}

fields.q.addEventListener("input", () => state.set({ q: fields.q.value, page: "", segment: "" }));
form.addEventListener("change", ({ target }) => {
  if (target === fields.q) return;
  // Choosing a system that is already shown swaps the two.
  const [before, changed] = [chosenSystems(), [...fields.system].indexOf(target)];
  const now = [...fields.system].map(({ value }, at) => (at !== changed && value && value === target.value ? before[changed] : value));
  const systems = [...new Set(now)].filter(Boolean);
  // "_" is no system's id: it says that the reader wants one system alone.
  const value = target.name !== "system" ? target.value : systems.length > 1 ? systems : [...systems, "_"];
  state.set({ [target.name]: value, page: "", segment: "" });
});
pager.addEventListener("click", ({ target }) => {
  if (!target.value) return;
  state.set({ page: Number(pager.dataset.page) + Number(target.value) });
  summary.focus();
});
start().catch(report);
