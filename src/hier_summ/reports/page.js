
"use strict";
const byId = (id) => document.getElementById(id);
const numbers = (text) => (text ? text.split(" ").map(Number) : []);
const transcript = byId("transcript");
const lines = [...document.querySelectorAll("li[data-evidence]")];
const utteranceAt = numbers(byId("timeline")?.dataset.utterances); // for each column of the timeline
const HINT = lines.length ? "Click a line of the minutes to see its evidence" : "";
let selected = null;
let evidence = [];
let shown = 0;

function unmark(name) {
  for (const element of transcript.querySelectorAll(`.${name}`)) element.classList.remove(name);
}

function moveCursor(index) {
  if (!utteranceAt.length) return;
  const column = utteranceAt.findIndex((utterance) => utterance >= index);
  const tick = document.createElement("i");
  tick.style.left = `${column < 0 ? 100 : (100 * column) / utteranceAt.length}%`;
  byId("cursor").replaceChildren(tick);
}

function showUtterance(index) {
  const row = byId(`u${index}`);
  if (!row) return;
  document.body.classList.add("showing");
  unmark("current");
  unmark("near");
  row.classList.add("current");
  // Sheets out of view have only an estimated height, which would throw the scrolling off.
  const sheet = row.parentElement;
  for (const near of [sheet.previousElementSibling, sheet, sheet.nextElementSibling]) near?.classList.add("near");
  const offset = row.getBoundingClientRect().top - transcript.getBoundingClientRect().top;
  transcript.scrollTop += offset - transcript.clientHeight / 4;
  moveCursor(index);
}

function showEvidence(position) {
  if (!selected) return;
  shown = (position + evidence.length) % evidence.length;
  byId("status").textContent = `Evidence ${shown + 1} of ${evidence.length}`;
  showUtterance(evidence[shown]);
}

function clear() {
  selected?.removeAttribute("aria-current");
  selected = null;
  unmark("evidence");
  unmark("current");
  document.body.classList.remove("selected", "showing");
  byId("cursor")?.replaceChildren();
  byId("status").textContent = HINT;
}

function select(line) {
  clear();
  selected = line;
  evidence = numbers(line.dataset.evidence);
  line.setAttribute("aria-current", "true");
  document.body.classList.add("selected");
  for (const index of evidence) byId(`u${index}`).classList.add("evidence");
  byId("previous").disabled = byId("next").disabled = evidence.length < 2;
  showEvidence(evidence.indexOf(Number(line.dataset.anchor)));
  line.querySelector("a").focus({ preventScroll: true, focusVisible: false });
  line.scrollIntoView({ block: "nearest" });
}

function selectNeighbour(step) {
  const position = lines.indexOf(selected);
  const line = lines[position < 0 ? 0 : position + step];
  if (line) select(line);
}

function fractionAcross(chart, event) {
  const box = chart.getBoundingClientRect();
  return Math.min(Math.max((event.clientX - box.left) / box.width, 0), 0.999999);
}

document.addEventListener("click", (event) => {
  const line = event.target.closest("[data-evidence]");
  const topic = event.target.closest("[data-utterance]");
  const chart = event.target.closest("svg");
  if (!(line || topic || chart)) return;
  event.preventDefault();
  if (line) select(line);
  else clear();
  if (topic) {
    showUtterance(Number(topic.dataset.utterance));
    if (topic.closest("nav")) byId(`topic-${topic.dataset.utterance}`).scrollIntoView();
  } else if (chart?.matches(".lane")) {
    showUtterance(utteranceAt[Math.floor(fractionAcross(chart, event) * utteranceAt.length)]);
  } else if (chart) {
    showUtterance(Math.floor(fractionAcross(chart, event) * transcript.dataset.count));
  }
});

const KEYS = {
  j: () => selectNeighbour(1),
  k: () => selectNeighbour(-1),
  n: () => showEvidence(shown + 1),
  p: () => showEvidence(shown - 1),
  Escape: clear,
};
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey)) KEYS[event.key]?.();
});
byId("next").addEventListener("click", KEYS.n);
byId("previous").addEventListener("click", KEYS.p);
byId("close").addEventListener("click", clear);
clear();
