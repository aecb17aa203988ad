// The overview's search for a system, and its filter by track.
"use strict";

const search = document.getElementById("search");
const trackChoice = document.querySelector("[name=track]");
const systemRows = [...document.querySelectorAll("#heatmap tbody tr")];
const fold = (text) => text.normalize("NFKD").replace(/[\p{M}\s_-]/gu, "").toLowerCase();

state.watch(() => {
  const track = trackChoice ? choose(trackChoice, state.get("track")) : "";
  if (search.value !== state.get("q")) search.value = state.get("q");
  const isInTrack = ({ dataset }) => track === "" || JSON.parse(dataset.tracks).includes(track);
  for (const link of document.querySelectorAll("td[data-tracks] a")) link.style.visibility = isInTrack(link.parentElement) ? "" : "hidden";
  for (const row of document.querySelectorAll("tr[data-tracks]")) {
    const isFound = fold(row.dataset.names ?? search.value).includes(fold(search.value));
    row.hidden = !isFound || !isInTrack(row);
  }
  for (const section of document.querySelectorAll("section:has(table, .pairs)")) {
    const narrowed = `${trackChoice?.selectedOptions[0].text} only. Places still count every system.`;
    const whole = "This covers all systems, whatever their track.";
    tell(section, track && (section.querySelector("tr[data-tracks]") ? narrowed : whole));
  }
  const found = systemRows.filter((row) => !row.hidden).length;
  document.getElementById("found").textContent = search.value || track ? `${found} of ${systemRows.length} systems` : "";
});

trackChoice?.addEventListener("change", () => state.set({ track: trackChoice.value }));
search.addEventListener("input", () => state.set({ q: search.value }));
search.addEventListener("keydown", (event) => {
  const found = event.key === "Enter" ? systemRows.filter((row) => !row.hidden) : [];
  if (found.length === 1) found[0].querySelector("th a").click();
});
