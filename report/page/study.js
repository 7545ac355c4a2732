// The charts of a study: some measures against each numeric setting, with a line for each mix of the others.

const palette = ["#0f9488", "#e0731a", "#4169d8", "#c63d7e", "#7c9a1d", "#8a56d6", "#c9a10f", "#2aa3d1", "#d1453b", "#7d8898"];
const mostRows = 40;
const cells = data.cells.filter((cell) => cell.trials > 0);
const keys = Object.keys(cells[0]?.settings ?? {});
const varies = (values) => new Set(values).size > 1;
const sweptKeys = keys.filter((key) => varies(cells.map((cell) => cell.settings[key])));
const numericKeys = sweptKeys.filter((key) => cells.every((cell) => typeof cell.settings[key] === "number"));

const errors = {
  name: "error rate", format: percent,
  note: "Lower is better. Bars are exact 95% intervals. A triangle means no errors, and sits at the upper bound.",
  // Zero has no place on a logarithmic axis.
  of: ({ error_rate: rate, error_interval: [low, high] }) => ({
    value: rate || high, low, high, none: rate === 0, text: `${percent(rate)} errors`,
  }),
};

function plainMeasure(name, field, note) {
  return { name, note, of: (cell) => ({ value: cell[field], text: `${name}: ${figure(cell[field] ?? NaN)}` }) };
}

const speedup = plainMeasure("speed-up", "speedup", "The least time with one agent, among all swept protocols and round caps, over this setting's time. Higher is better.");
const budget = plainMeasure("budget", "budget", `The budget that the search found for ${percent(data.success ?? 0)} success. Lower is better.`);
const pulls = plainMeasure("pulls", "mean_pulls", "The mean over the trials.");
const time = plainMeasure("time", "mean_time", "The pulls of each round's busiest agent, added up.");
const rounds = plainMeasure("rounds", "mean_rounds", "The mean over the trials.");

function labelOf(cell, shownKeys) {
  const words = shownKeys.map((key) => (key === "protocol" ? cell.settings[key] : `${key} ${cell.settings[key]}`));
  return words.join(", ") || cell.protocol;
}

/** The cells that differ only in `key`, in its order. */
function linesAlong(key) {
  const lines = new Map();
  for (const cell of cells) {
    const label = labelOf(cell, sweptKeys.filter((other) => other !== key));
    if (!lines.has(label)) lines.set(label, []);
    lines.get(label).push(cell);
  }
  return Array.from(lines, ([label, line]) => ({ label, cells: line.sort((a, b) => a.settings[key] - b.settings[key]) }));
}

function pointOf(cell, measure) {
  const point = measure.of(cell);
  const missed = measure === budget && cell.missed_success;
  const tip = [labelOf(cell, sweptKeys), point.text, `${count(cell.trials)} trials`];
  return { ...point, missed, tip: missed ? [...tip, `Missed the target: ${percent(cell.error_rate)} errors`] : tip };
}

function captionOf(measure) {
  const missed = measure === budget && cells.some((cell) => cell.missed_success);
  return measure.note + (missed ? " A ring is a budget that missed that target on fresh trials." : "");
}

/** A plugin that draws each point's `low` to `high`. An end beyond the axis gets no cap. */
const whiskers = {
  id: "whiskers",
  beforeDatasetDraw({ ctx, data: { datasets }, scales: { y } }, { index, meta }) {
    const pixel = (value) => y.getPixelForValue(Math.min(Math.max(value, y.min), y.max));
    ctx.save();
    ctx.fillStyle = datasets[index].borderColor;
    datasets[index].data.forEach(({ low, high }, i) => {
      if (!(low < high)) return;
      const { x } = meta.data[i];
      ctx.fillRect(x - 0.75, pixel(high), 1.5, pixel(low) - pixel(high));
      for (const end of [low, high].filter((value) => value >= y.min && value <= y.max)) ctx.fillRect(x - 4, pixel(end) - 0.75, 8, 1.5);
    });
    ctx.restore();
  },
};

function seriesOf(label, points, ink) {
  return {
    label, data: points, ...inked(ink), borderWidth: 2, showLine: true, pointHitRadius: 8, clip: 8,
    pointStyle: ({ raw }) => (raw?.none ? "triangle" : "circle"),
    pointRadius: ({ raw }) => (raw?.none || raw?.missed ? 6 : 3.5),
    pointBackgroundColor: ({ raw }) => (raw?.missed ? "transparent" : ink),
    pointRotation: 180,
  };
}

/** Below a triangle there must be room for its bar to run off the axis. */
const valuesOf = (points) => points.flatMap((point) => [point.value, point.low, point.high, point.none ? point.value / 3 : NaN]);

function valueAxis(measure, points) {
  const axis = logAxis(measure.name, valuesOf(points), measure.format);
  return measure === errors ? { ...axis, max: Math.min(axis.max, 1) } : axis;
}

function settingAxis(key, values) {
  const distinct = [...new Set(values)].sort((a, b) => a - b);
  const logarithmic = distinct[0] > 0 && (distinct.at(-1) >= 8 * distinct[0] || ["budget", "time", "agents"].includes(key));
  const axis = logarithmic ? logAxis(key, values) : { type: "linear", title: axisTitle(key), grace: "5%" };
  const label = (value) => (Math.abs(value) >= 1000 ? compact(value) : String(value));
  return distinct.length > 10 ? axis : { ...axis, afterBuildTicks: setTicks(distinct), ticks: { callback: label, maxRotation: 0 } };
}

/** Dashed lines to compare a speed-up with: the paper's for each line that has one, and the ideal. */
function speedupGuides(lines) {
  const guide = (label, line, valueOf, ink) => ({
    label, borderColor: ink, backgroundColor: "transparent", borderWidth: 1.5, borderDash: [5, 4], pointRadius: 0, showLine: true,
    data: line.filter(valueOf).map((cell) => ({
      x: cell.settings.agents, y: valueOf(cell), value: valueOf(cell), tip: [`${label}: ${figure(valueOf(cell))}`],
    })),
  });
  return [
    ...lines.map((line, i) => guide(`the paper's, ${line.label}`, line.cells, (cell) => cell.paper_speedup, palette[i])),
    guide("ideal", lines[0].cells, (cell) => cell.settings.agents, canvasInk.other),
  ].filter((series) => series.data.length > 0);
}

function addCurves(key, measure, wide = false) {
  const all = linesAlong(key).filter((line) => line.cells.some((cell) => measure.of(cell).value > 0));
  const lines = all.slice(0, palette.length);
  if (lines.length === 0) return;
  const datasets = lines.map((line, i) => {
    const points = line.cells.map((cell) => ({ ...pointOf(cell, measure), x: cell.settings[key] }));
    return seriesOf(line.label, points.filter((point) => point.value > 0).map((point) => ({ ...point, y: point.value })), palette[i]);
  });
  let caption = captionOf(measure);
  if (measure === speedup) datasets.push(...speedupGuides(lines));
  if (measure === speedup && cells.some((cell) => cell.paper_speedup)) caption += " A dashed line in the same colour is the paper's.";
  if (all.length > lines.length) caption += ` Only ${lines.length} of ${count(all.length)} lines are drawn; the table has all.`;
  const points = datasets.flatMap((series) => series.data);
  const labels = { boxWidth: 24, boxHeight: 0 };
  addChart({ title: `${capitalised(measure.name)} against ${key}`, caption, wide, height: wide ? 420 : 300 }, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: settingAxis(key, points.map((point) => point.x)), y: valueAxis(measure, points) },
      plugins: { tooltip: pointTips, legend: { display: datasets.length > 1, position: "bottom", labels } },
    },
    plugins: [whiskers],
  });
}

/** For a study with no numeric sweep: a row for each cell. */
function addRows(measure) {
  const shown = cells.slice(0, mostRows);
  const rows = shown.map((cell) => {
    const point = pointOf(cell, measure);
    const text = measure === errors ? percent(cell.error_rate) : compact(point.value ?? NaN);
    return { ...point, name: labelOf(cell, sweptKeys), text, mark: point.none ? "none" : point.missed ? "missed" : "" };
  }).filter((row) => row.value > 0);
  if (rows.length === 0) return;
  const capped = shown.length < cells.length ? ` Only ${shown.length} of ${count(cells.length)} settings are drawn.` : "";
  const range = logRange(valuesOf(rows));
  const ticks = range.ticks.filter((_, i) => i % Math.ceil(range.ticks.length / 6) === 0);
  addRowPlot({ title: capitalised(measure.name), caption: captionOf(measure) + capped }, rows,
    { ...range, ticks, warp: Math.log, format: measure.format ?? compact, name: `${measure.name}: ← lower is better` });
}

function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** Whether a measure moves by more than 2% along some line, so that its chart shows something. */
function movesAlong(key, measure) {
  return linesAlong(key).some((line) => {
    const values = line.cells.map((cell) => measure.of(cell).value);
    return most(values) > 1.02 * least(values);
  });
}

function addStudyCharts() {
  const [outcome, ...costs] = data.success ? [budget, time, rounds] : [errors, pulls, time, rounds];
  const spendKeys = numericKeys.filter((key) => key === "budget" || key === "time");
  for (const key of spendKeys) addCurves(key, errors, true);
  if (numericKeys.includes("agents")) addCurves("agents", speedup, true);
  for (const key of numericKeys.filter((each) => !spendKeys.includes(each))) {
    const moving = costs.filter((measure) => measure.name !== key && movesAlong(key, measure));
    for (const measure of [outcome, ...moving]) addCurves(key, measure);
  }
  if (numericKeys.length === 0 && cells.length > 0) [outcome, ...costs].forEach(addRows);
}

addStudyCharts();
drawCharts();
