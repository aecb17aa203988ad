// Marking a translation: where it differs from another text, or where a metric found errors.
"use strict";

const SEVERITIES = ["undecided", "minor", "major", "critical"];
const MOST_WORD_PAIRS = 4e6;

// The words of `text` that are not in its longest common subsequence with `other`.
function markDifferences(text, other, language) {
  const segmenter = new Intl.Segmenter(language, { granularity: "word" });
  const split = (whole) => [...segmenter.segment(whole)].filter((part) => part.segment.trim());
  const [own, theirs] = [split(text), split(other)];
  if (own.length * theirs.length > MOST_WORD_PAIRS) return [text];
  const common = Array.from({ length: own.length + 1 }, () => new Uint16Array(theirs.length + 1));
  const same = (i, j) => own[i].segment === theirs[j]?.segment;
  for (let i = own.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--) {
      common[i][j] = same(i, j) ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [];
  for (let i = 0, j = 0, previous = -2; i < own.length; ) {
    if (same(i, j)) {
      i++;
      j++;
    } else if (j < theirs.length && common[i][j + 1] > common[i + 1][j]) {
      j++;
    } else {
      if (previous !== i - 1) runs.push({ start: own[i].index });
      runs.at(-1).end = own[i].index + own[i].segment.length;
      previous = i++;
    }
  }
  const nodes = runs.flatMap(({ start, end }, at) => [
    text.slice(runs[at - 1]?.end ?? 0, start),
    element("mark", { className: "differs" }, text.slice(start, end)),
  ]);
  return [...nodes, text.slice(runs.at(-1)?.end ?? 0)];
}

const describeError = ([, , severity, category]) => (category ? `${severity}: ${category}` : severity);

// Spans count code points, and may overlap: the worst one colours a stretch.
function markErrors(text, spans) {
  const characters = [...text];
  const edges = [...new Set([0, characters.length, ...spans.flatMap((span) => span.slice(0, 2))])];
  return edges
    .sort((a, b) => a - b)
    .map((start, at) => {
      const piece = characters.slice(start, edges[at + 1]).join("");
      const here = spans.filter(([from, to]) => from <= start && start < to);
      const className = SEVERITIES.findLast((severity) => here.some((span) => span[2] === severity));
      const title = here.map(describeError).join("; ");
      return className && piece ? element("mark", { className, title }, piece) : piece;
    });
}

const folded = (text) => text.normalize("NFC").toLowerCase();

// Marks what was searched for in a passage, across any marks that it has already.
function markHits(passage, query) {
  if (!folded(passage.textContent).includes(query)) return;
  const owners = []; // for each unit of the folded text, the letter that it came from
  let text = "";
  for (const letter of new Intl.Segmenter().segment(passage.textContent)) {
    text += folded(letter.segment);
    while (owners.length < text.length) owners.push(letter);
  }
  const hits = [];
  for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + query.length)) {
    const last = owners[at + query.length - 1];
    hits.push([Math.max(owners[at].index, hits.at(-1)?.[1] ?? 0), last.index + last.segment.length]);
  }
  let end = 0;
  for (const node of [...passage.childNodes].map((child) => child.firstChild ?? child)) {
    const [start, size] = [end, node.length];
    end += size;
    for (const [from, to] of hits.filter(([from, to]) => from < end && to > start && size).reverse()) {
      node.splitText(Math.min(to - start, node.length));
      const hit = node.splitText(Math.max(from - start, 0));
      hit.replaceWith(element("mark", { className: "hit" }, hit.data));
    }
  }
}
