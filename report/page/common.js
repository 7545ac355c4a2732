"use strict";
// What the pages of runs and studies share. Users' text only ever goes into textContent or onto a canvas.

const data = JSON.parse(document.getElementById("data").textContent);
const count = (value) => Math.round(value).toLocaleString("en");
const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const percent = (share) => `${figure(100 * share)}%`;
const compact = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

// A canvas keeps its pixels when the theme changes or the page is printed, so its inks suit light and dark alike.
const canvasInk = { text: "#757f8e", line: "rgba(125, 136, 152, 0.22)", chosen: "#0f9488", other: "#7d8898" };

Chart.defaults.animation = false;
Chart.defaults.locale = "en";
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = canvasInk.text;
Chart.defaults.borderColor = canvasInk.line;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.devicePixelRatio = Math.max(2, devicePixelRatio);
Chart.defaults.plugins.legend.display = false;
Chart.defaults.plugins.tooltip.displayColors = false;

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addCard(title, caption, wide = false) {
  const card = append(document.getElementById("charts"), "section", { className: wide ? "card wide" : "card" });
  append(card, "h2", { textContent: title });
  append(card, "p", { className: "caption", textContent: caption });
  return card;
}

// A card's width depends on its neighbours, so charts are drawn once all cards are there.
const pendingCharts = [];

function addChart({ title, caption, wide, height = 300 }, config) {
  const plot = append(addCard(title, caption, wide), "div", { className: "plot" });
  plot.style.height = `${height}px`;
  const canvas = append(plot, "canvas", { role: "img", ariaLabel: `${title}. ${caption}` });
  pendingCharts.push(() => new Chart(canvas, config));
}

function drawCharts() {
  const charts = document.getElementById("charts");
  if (!charts.hasChildNodes()) append(charts, "p", { id: "nothing", textContent: "Nothing has been measured." });
  pendingCharts.forEach((draw) => draw());
}

const inked = (ink) => ({ borderColor: ink, backgroundColor: ink });
const axisTitle = (text) => ({ display: true, text });
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

function setTicks(values) {
  return (axis) => { axis.ticks = values.map((value) => ({ value })); };
}

/** A logarithmic range that holds the positive `values`, with ticks at 1, 2 and 5 or at powers of ten. */
function logRange(values) {
  const positive = values.filter((value) => value > 0);
  const [min, max] = positive.length > 0 ? [least(positive) / 1.3, most(positive) * 1.3] : [0.5, 2];
  const decades = Math.log10(max / min);
  const multiples = decades > 3.5 ? [1] : decades > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const ticks = [];
  for (let power = Math.floor(Math.log10(min)); power <= Math.log10(max); power++)
    ticks.push(...multiples.map((multiple) => Number(`${multiple}e${power}`)));
  return { min, max, ticks: ticks.filter((tick) => tick >= min && tick <= max) };
}

function logAxis(title, values, format = compact) {
  const { min, max, ticks } = logRange(values);
  return {
    type: "logarithmic", min, max, title: axisTitle(title),
    afterBuildTicks: setTicks(ticks),
    ticks: { callback: (value) => format(value), maxRotation: 0 },
  };
}

/** A row's dot, and its interval. An end beyond the axis gets no cap. */
function addMarks(track, row, { min, max, place }) {
  if (row.low < row.high) {
    const [low, high] = [Math.max(row.low, min), Math.min(row.high, max)];
    const range = append(track, "i", { className: `range ${row.low < min ? "open-low" : ""} ${row.high > max ? "open-high" : ""}` });
    Object.assign(range.style, { left: `${place(low)}%`, width: `${place(high) - place(low)}%` });
  }
  append(track, "i", { className: `dot ${row.mark ?? ""}` }).style.left = `${place(row.value)}%`;
}

/** A plot of `rows`, each with a `name`, a `value` and its `text`, and perhaps `low`, `high`, `chosen` and `cut`. */
function addRowPlot({ title, caption }, rows, { min, max, ticks, format, name, warp = (value) => value }) {
  const place = (value) => (100 * (warp(value) - warp(min))) / (warp(max) - warp(min));
  const plot = append(addCard(title, caption, true), "div", { className: "rows" });
  plot.style.setProperty("--name-width", `${most(rows.map((row) => row.name.length)) + 3}ch`);
  plot.style.setProperty("--text-width", `${most(rows.map((row) => row.text.length)) + 1}ch`);
  function addRow({ name = "", text = "", tip = [], chosen, cut }) {
    const line = append(plot, "div", { className: `row ${chosen ? "chosen" : ""} ${cut ? "cut" : ""}`, title: tip.join("\n") });
    append(line, "span", { className: "name", textContent: name });
    append(line, "span", { className: "text", textContent: text });
    return append(line, "div", { className: "track" });
  }
  for (const row of rows) {
    const track = addRow(row);
    for (const tick of ticks) append(track, "i", { className: "rule" }).style.left = `${place(tick)}%`;
    addMarks(track, row, { min, max, place });
  }
  const scale = addRow({});
  for (const tick of ticks) append(scale, "span", { className: "tick", textContent: format(tick) }).style.left = `${place(tick)}%`;
  append(plot, "p", { className: "axis-title", textContent: name });
}

/** Tooltips that show the `tip` of a point, which is a list of lines. Long ones wrap, to fit a phone. */
const pointTips = {
  callbacks: { title: () => "", label: (item) => item.raw.tip.flatMap((line) => line.match(/.{1,40}/gu) ?? []) },
};

/** A cell's number, such as that of "1,200", "2.5×", "3%" or "[0.1, 0.2]", or else its text. */
function sortKey(cell) {
  const text = cell.textContent;
  if (cell.classList.contains("left")) return text;
  return parseFloat(text.replace(/^[[≈<]/, "").replace(/,(?=\d)/g, ""));
}

function sortRows(table, heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const each of heading.parentNode.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const rows = Array.from(table.tBodies[0].rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  // Rows with no number go last in either direction.
  rows.sort((a, b) => Number.isNaN(a.key) - Number.isNaN(b.key) || sign * compare(a.key, b.key) || 0);
  for (const { row } of rows) table.tBodies[0].appendChild(row);
}

function matchesMessage(words, matches, table) {
  if (words === "") return "";
  const [listed, unlisted] = [table.tBodies[0].rows.length, Number(table.dataset.unlisted)];
  const others = unlisted > 0 ? ` Another ${count(unlisted)} are not listed on this page, so they were not searched. The CSV output has all.` : "";
  return (matches === 0 ? `No row matches “${words}”.` : `Showing ${count(matches)} of ${count(listed)} rows.`) + others;
}

function filterRows(table, typed) {
  const words = typed.trim();
  const matches = (cell) => cell.textContent.toLowerCase().includes(words.toLowerCase());
  const rows = Array.from(table.tBodies[0].rows);
  for (const row of rows) row.hidden = !Array.from(row.cells).some(matches);
  document.getElementById("matches").textContent = matchesMessage(words, rows.filter((row) => !row.hidden).length, table);
}

const listing = document.getElementById("listing");
for (const heading of listing.tHead.rows[0].cells) heading.addEventListener("click", () => sortRows(listing, heading));

// The words are kept in the history, since a browser would restore them after Back with no event to filter by.
const filter = document.getElementById("filter");
filter.addEventListener("input", () => {
  filterRows(listing, filter.value);
  history.replaceState({ filter: filter.value }, "");
});
addEventListener("pageshow", () => {
  filter.value = history.state?.filter ?? "";
  filterRows(listing, filter.value);
});
