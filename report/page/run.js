// The charts of one run.

function intervalRow(arm, row, arms) {
  const scaled = (value) => value / 10 ** data.exponent;
  const [value, low, high] = arm.texts;
  const known = arm.low !== null || arm.high !== null;
  return {
    name: `${count(arm.rank)}.\u00a0${arm.name}${arm.close ? "\u00a0≈" : ""}`, text: value, value: scaled(arm.value),
    chosen: arm.chosen, cut: row > 0 && arm.chosen !== arms[row - 1].chosen,
    low: known ? scaled(arm.low ?? -Infinity) : NaN,
    high: known ? scaled(arm.high ?? Infinity) : NaN,
    tip: [arm.name, `${value} [${low || "?"}, ${high || "?"}] ${data.unit}`, `${count(arm.pulls)} pulls`],
  };
}

/** The values and most of their intervals. A few arms with hardly a pull must not squeeze all the others. */
function intervalRange(rows) {
  const widths = rows.map((row) => row.high - row.low).filter(Number.isFinite).sort((a, b) => a - b);
  const values = rows.map((row) => row.value);
  const reach = Math.max(2 * (widths[widths.length >> 1] ?? 0), most(values) - least(values));
  const ends = rows.flatMap((row) => [row.value, row.low, row.high]).filter(Number.isFinite);
  const [min, max] = [Math.max(least(ends), least(values) - reach), Math.min(most(ends), most(values) + reach)];
  const margin = 0.03 * (max - min > 1e-12 * Math.abs(max) ? max - min : Math.abs(max) || 1);
  return { min: min - margin, max: max + margin };
}

/** Two to five round values. */
function evenTicks({ min, max }) {
  const power = 10 ** Math.floor(Math.log10((max - min) / 5));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= (max - min) / 5);
  const first = Math.ceil(min / step);
  return Array.from({ length: Math.floor(max / step) - first + 1 }, (_, i) => (first + i) * step + 0);
}

function intervalCaption(arms) {
  const which = arms.length < data.arms ? `Ranks ${count(arms[0].rank)} to ${count(arms.at(-1).rank)} of ${count(data.arms)}. ` : "";
  const key = `${which}Green arms are the answer, and the dashed line, the cut, parts them from the grey ones left out. ` +
    `A dot is an arm's ${data.measure}.`;
  if (data.exact) return `${key} Every value was seen, so they are exact.`;
  if (arms.every((arm) => arm.low === null && arm.high === null)) return `${key} There are no intervals.`;
  return `${key} A bar is where its true value may lie, at ${data.approximate ? "about " : ""}` +
    `${data.confidence} confidence. Bars may overlap across the cut even when the answer is certified.`;
}

function addIntervals(arms) {
  const rows = arms.map(intervalRow);
  const range = intervalRange(rows);
  const unit = data.unit ? ` (${data.unit})` : data.exponent ? ` (× 1e${data.exponent})` : "";
  const direction = data.select ? "" : data.minimize ? ": ← lower is better" : ": higher is better →";
  addRowPlot({ title: "The answer and its nearest rivals", caption: intervalCaption(arms) }, rows, {
    ...range, ticks: evenTicks(range), name: data.measure + unit + direction,
    format: (value) => value.toLocaleString("en", { maximumSignificantDigits: 14 }),
  });
}

function addPulls(bins) {
  const binned = bins.length < data.arms;
  const ranks = (bin) => (bin.first === bin.last ? count(bin.first) : `${count(bin.first)}–${count(bin.last)}`);
  const points = bins.map((bin) => {
    const each = bin.pulls / (bin.last - bin.first + 1);
    const who = bin.first === bin.last ? `${ranks(bin)}. ${bin.name}` : `Ranks ${ranks(bin)}`;
    return { x: ranks(bin), y: each, tip: [who, `${count(each)} pulls per arm`, `${percent(bin.pulls / data.pulls)} of all pulls`] };
  });
  const heights = points.map((point) => point.y).filter((height) => height > 0);
  const title = "pulls per arm";
  const y = most(heights) > 30 * least(heights)
    ? logAxis(title, [least(heights) / 2, most(heights)])
    : { title: axisTitle(title), ticks: { callback: (value) => compact(value) } };
  const caption = `How often each arm was measured. The best are on the left, and the answer is green.${binned ? " Arms far from the cut are grouped." : ""}`;
  addChart({ title: "Where the pulls went", caption }, {
    type: "bar",
    data: {
      labels: points.map((point) => point.x),
      datasets: [{ data: points, backgroundColor: bins.map((bin) => (bin.chosen ? canvasInk.chosen : canvasInk.other)), categoryPercentage: 0.95, maxBarThickness: 60 }],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { title: axisTitle("rank"), grid: { display: false }, ticks: { callback: (i) => count(bins[i].first), maxRotation: 0, autoSkipPadding: 14 } },
        y,
      },
      plugins: { tooltip: pointTips },
    },
  });
}

/** Adds a table with these headings and a row for each arm, and returns each row's cells. */
function addGrid(card, className, corner, headings, arms) {
  const table = append(append(card, "div", { className: `grid ${className}` }), "table");
  const top = append(table.createTHead(), "tr");
  append(top, "th", { textContent: corner });
  for (const heading of headings) append(top, "th", { scope: "col", textContent: heading });
  const body = table.createTBody();
  return arms.map((arm) => {
    const row = append(body, "tr");
    append(append(row, "th", { scope: "row", className: arm.chosen ? "chosen" : "" }), "span", { textContent: arm.name });
    return headings.map(() => append(row, "td"));
  });
}

function addLeaders({ rounds, leaders, all_rounds: allRounds, all_leaders: allLeaders }) {
  const someRounds = rounds.length < allRounds ? ` Only ${rounds.length} of ${count(allRounds)} rounds are shown.` : "";
  const someArms = leaders.length < allLeaders ? ` Only the latest ${leaders.length} leaders are shown.` : "";
  const card = addCard("How the leaders changed", "Arms are measured in rounds. A number is an arm's place among the first ten " +
    `of the answer after that round. The final answer is green.${someRounds}${someArms}`);
  addGrid(card, "leaders", "round", rounds, leaders).forEach((cells, row) => {
    leaders[row].places.forEach((place, column) => place && Object.assign(cells[column], { textContent: place, className: "led" }));
  });
}

/** The colours are opaque, so that they mean the same in either theme and on paper. */
function shade(cell, correlation, text) {
  const strength = Math.min(1, Math.abs(correlation));
  const full = correlation < 0 ? [170, 60, 10] : [8, 95, 88];
  cell.textContent = text;
  cell.style.background = `rgb(${full.map((part) => Math.round(245 + strength * (part - 245)))})`;
  cell.style.color = strength > 0.66 ? "white" : "black";
}

function addHeatMap({ arms, pairs }) {
  const which = arms.length < data.arms ? ` These are ${arms.length} of ${count(data.arms)} arms: the answer and its nearest rivals.` : "";
  const card = addCard("Correlations", "How closely each pair moves together: 1 is in step, 0 unrelated and −1 opposite. " +
    `The answer's names are green, and a column's number is that of its arm's row.${which}`, true);
  const legend = append(card, "div", { className: "legend", ariaLabel: "Colour scale" });
  for (const value of [-1, -0.5, 0, 0.25, 0.5, 0.75, 1]) shade(append(legend, "span"), value, String(value));
  const dense = arms.length > 14;
  const numbered = arms.map((arm, row) => ({ ...arm, name: `${row + 1}. ${arm.name}` }));
  const cells = addGrid(card, dense ? "heat dense" : "heat", "", arms.map((_, row) => row + 1), numbered);
  for (const { first, second, correlation } of pairs.filter((pair) => pair.correlation !== null))
    for (const cell of [cells[first][second], cells[second][first]]) {
      shade(cell, correlation, dense ? correlation.toFixed(2).replace("0.", ".") : correlation.toFixed(2));
      cell.title = `${arms[first].name} and ${arms[second].name}`;
    }
}

if (data.heat_map?.pairs.length > 0) addHeatMap(data.heat_map);
if (data.intervals.length > 0) addIntervals(data.intervals);
if (data.pulls > 0) addPulls(data.bins);
if (data.rounds.length > 1 && data.leaders.length > 0) addLeaders(data);
drawCharts();
