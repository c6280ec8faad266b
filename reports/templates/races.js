// The forecast's data, and what its scripts all ask of it.
const data = JSON.parse(document.getElementById("data").textContent);
const races = new Map(data.races.map((race) => [race.id, race]));
const CAUCUSES = ["DEM", "REP", "OTHER"];
const PARTIES = { DEM: "Democrats", REP: "Republicans", OTHER: "Neither" };
const INITIALS = { DEM: "D", REP: "R", OTHER: "I" };
const COLOURS = { DEM: "var(--dem)", REP: "var(--rep)", OTHER: "var(--grey)" };

const link = (race, attributes, ...children) => html("a", { href: `#${encodeURIComponent(race.id)}`, "data-to": race.id, ...attributes }, ...children);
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

function monthLabels(x, start = days[0]) {
  const months = [];
  for (const day = new Date(start); day.setUTCMonth(day.getUTCMonth() + 1, 1) <= days.at(-1); ) months.push(+day);
  const parts = months.length > 11 ? { month: "short", year: "numeric" } : { month: "short" };
  const every = Math.ceil(months.length / (parts.year ? 4 : 6));
  const shown = months.filter((_, k) => k % every === 0);
  return shown.flatMap((day) => [rule(x(day), BOTTOM, x(day), BOTTOM + 5, true), label(x(day), HEIGHT - 6, dateWords(day, parts))]);
}
