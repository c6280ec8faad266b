// Elements, scales and numbers in words. Names reach the page only as text nodes and attributes.
const data = JSON.parse(document.getElementById("data").textContent);
const races = new Map(data.races.map((race) => [race.id, race]));
const CAUCUSES = ["DEM", "REP", "OTHER"];
const PARTIES = { DEM: "Democrats", REP: "Republicans", OTHER: "Neither" };
const INITIALS = { DEM: "D", REP: "R", OTHER: "I" };
const COLOURS = { DEM: "var(--dem)", REP: "var(--rep)", OTHER: "var(--grey)" };

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sum = (values) => values.reduce((total, x) => total + x, 0);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const link = (race, attributes, ...children) => html("a", { href: `#${encodeURIComponent(race.id)}`, "data-to": race.id, ...attributes }, ...children);

function table(headers, rows, attributes = {}) {
  const head = html("tr", {}, ...headers.map((header) => html("th", { scope: "col" }, header)));
  const body = rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, cell))));
  return html("table", attributes, html("thead", {}, head), html("tbody", {}, ...body));
}

// As in reports/formats.py, a chance never rounds to a certainty unless it is one.
function chance(p, certain = false) {
  if (!Number.isFinite(p)) return "–";
  if (certain && (p === 0 || p === 1)) return `${100 * p}%`;
  return p > 0.99 ? ">99%" : p < 0.01 ? "<1%" : `${Math.round(100 * p)}%`;
}
const lead = (x, tags, digits = 1) => (x === null ? "" : Math.abs(x) < 0.05 ? "Even" : `${tags[+(x < 0)]}+${Math.abs(x).toFixed(digits)}`);
const percent = (share, digits = 0) => (share === null ? "" : `${(100 * share).toFixed(digits)}%`.replace("-", "−"));
const thousands = (n) => n.toLocaleString("en-US");
const initial = (race, caucus) => race.tags[race.sides.indexOf(caucus)] ?? INITIALS[caucus];
const favourite = (chances) => CAUCUSES.reduce((best, caucus) => (chances[caucus] > chances[best] ? caucus : best));

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [400, 210, 46, 388, 22, 184];
const scale = (low, high, from, to) => (x) => from + ((x - low) / (high - low || 1)) * (to - from);
const plot = (description, marks) => svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description }, ...marks);
const label = (x, y, text, anchor = "middle", colour = "var(--grey)") => svg("text", { x, y, "text-anchor": anchor, fill: colour }, String(text));
const rule = (x1, y1, x2, y2, strong) => svg("line", { x1, y1, x2, y2, stroke: strong ? "var(--ink)" : "var(--faint)" });
const line = (points, colour, attributes = {}) => svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 2.2, "stroke-linejoin": "round", ...attributes });

function ticks(low, high, most = 6) {
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((size) => (high - low) / size <= most) ?? 1000;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => (first + k) * step);
}

const days = data.dates.map(Date.parse);
const dateWords = (time, parts) => new Date(time).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });

function monthLabels(x, start = days[0]) {
  const months = [];
  for (const day = new Date(start); day.setUTCMonth(day.getUTCMonth() + 1, 1) <= days.at(-1); ) months.push(+day);
  const parts = months.length > 11 ? { month: "short", year: "numeric" } : { month: "short" };
  const every = Math.ceil(months.length / (parts.year ? 4 : 6));
  const shown = months.filter((_, k) => k % every === 0);
  return shown.flatMap((day) => [rule(x(day), BOTTOM, x(day), BOTTOM + 5, true), label(x(day), HEIGHT - 6, dateWords(day, parts))]);
}
