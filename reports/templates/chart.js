// Marks on two axes, as reports/plots describes them. A chart is drawn at the width that it is given, and tells its
// values on hover, on a tap and with the arrow keys. `onChoose(mark, k)` is called when a point is pressed.
const themed = (colour = "ink") => (colour.startsWith("#") ? colour : `var(--${colour})`);
const LETTER = 6.6; // the width of one, in pixels
const LINE = 13; // the height of one of a row's name

function inWords(value, { format, tags }, brief = false) {
  if (format === "names") return value;
  if (format === "date") return longDate(value);
  if (format === "margin") return lead(value, tags, brief && Number.isInteger(value) ? 0 : 1);
  const x = format === "percent" ? 100 * value : value;
  if (format === "points" && !brief) return `${x.toFixed(1)}%`.replace("-", "−");
  const digits = { maximumSignificantDigits: brief || Math.abs(x) >= 1000 ? 6 : 3, useGrouping: format !== "year" };
  const text = x.toLocaleString("en-US", { ...digits, signDisplay: format === "signed" ? "exceptZero" : "auto" });
  return text.replace("-", "−") + (["percent", "points"].includes(format) ? "%" : "");
}

// Dates become times, and names the numbers of their rows.
function placed({ x, y, marks }) {
  const rows = y.format === "names" ? [...new Set(y.domain ?? marks.flatMap((mark) => mark.y ?? []))] : null;
  const across = (value) => (x.format === "date" && value !== null ? +new Date(value) : value);
  const layers = marks.map((mark) => ({
    mark,
    points: (mark.x ?? mark.y).map((_, k) => ({ mark, k, x: mark.x && across(mark.x[k]), y: rows && mark.y ? rows.indexOf(mark.y[k]) : mark.y?.[k], low: mark.low?.[k], high: mark.high?.[k] })),
  }));
  const points = layers.flatMap((layer) => layer.points);
  const ends = points.flatMap(({ low, high }) => [low, high]);
  const padded = (values, share, alone = 1) => {
    const [low = 0, high = 1] = d3.extent(values);
    const room = (high - low) * share || (high === low ? alone : 0);
    return [low - room, high + room];
  };
  const hasBars = marks.some(({ kind }) => kind === "bars");
  const xs = points.flatMap((point) => (point.mark.kind === "bars" ? [-0.5, 0.5].map((side) => point.x + side * (point.mark.size ?? 1)) : point.x));
  const ys = [...points.map((point) => point.y), ...ends];
  const [bottom, top] = padded(hasBars ? [0, ...ys] : ys, 0.05);
  return {
    rows,
    layers,
    xDomain: x.domain?.map(across) ?? padded(rows ? [...xs, ...ends] : xs, ...(x.format === "date" ? [0.01, 3 * 864e5] : [0.04])),
    yDomain: rows ? [rows.length - 0.5, -0.5] : (y.domain ?? [hasBars && !ys.some((v) => v < 0) ? 0 : bottom, top]),
  };
}

function ticksOf(axis, scale, count) {
  if (axis.format !== "date") {
    const values = axis.ticks ?? scale.ticks(count).filter((value) => axis.format !== "year" || Number.isInteger(value));
    return values.map((value) => [value, inWords(value, axis, true)]);
  }
  // D3 takes the count as a hint, and may give twice as many as there is room for.
  const offered = scale.ticks(count).filter((day) => day % 864e5 === 0);
  const days = offered.filter((_, k) => offered.length <= 1.7 * count || k % 2 === 0);
  const [monthly, yearly] = [days.every((day) => day.getUTCDate() === 1), days.every((day) => day.getUTCMonth() === 0)];
  const hasYear = (day, k) => (k ? day.getUTCFullYear() !== days[k - 1].getUTCFullYear() : true);
  const parts = (day, k) => (!monthly ? { day: "numeric", month: "short" } : yearly ? { year: "numeric" } : { month: "short", year: hasYear(day, k) ? "numeric" : undefined });
  return days.map((day, k) => [+day, dateWords(day, parts(day, k))]);
}

const caption = (x, y, text, anchor = "middle", colour = "grey") => svg("text", { x, y, "text-anchor": anchor, fill: themed(colour) }, text);
const stroke = (x1, y1, x2, y2, colour, more = {}) => svg("line", { x1, y1, x2, y2, stroke: themed(colour), ...more });
const known = (...values) => values.every(Number.isFinite);
const isDrawn = ({ mark, x, y, low }) => known(x, y) && !(mark.kind === "bars" && y === low);

function drawMark({ mark, points }, { x, y, rows, left, right, top, bottom }) {
  const [colour, dashes] = [themed(mark.colour), mark.dashed ? { "stroke-dasharray": "5 4" } : {}];
  const group = (children, opacity = 1) => svg("g", { fill: colour, opacity: mark.opacity ?? opacity, "data-mark": mark.kind }, ...children);
  const along = (point) => x(point.x);
  if (mark.kind === "line") {
    const d = d3.line(along, (point) => y(point.y)).defined((point) => known(point.x, point.y))(points) ?? "";
    return group([svg("path", { d, fill: "none", stroke: colour, "stroke-width": mark.size ?? 2.2, "stroke-linejoin": "round", "stroke-linecap": "round", ...dashes })]);
  }
  if (mark.kind === "band") {
    const area = d3.area(along, (point) => y(point.low), (point) => y(point.high)).defined((point) => known(point.low, point.high));
    return group([svg("path", { d: area(points) ?? "" })], 0.18);
  }
  if (mark.kind === "rule") {
    return group(points.flatMap((point) => (mark.x
      ? [stroke(x(point.x), top - 3, x(point.x), bottom, mark.colour, dashes), mark.name && caption(Math.min(Math.max(x(point.x), left + 30), right - 30), top - 7, mark.name, "middle", mark.colour ?? "ink")]
      : [stroke(left, y(point.y), right, y(point.y), mark.colour, dashes), mark.name && caption(right, y(point.y) - 4, mark.name, "end", mark.colour ?? "ink")])));
  }
  const shown = points.filter(isDrawn);
  if (mark.kind === "bars") {
    const half = (mark.size ?? 0.86) / 2;
    return group([svg("path", { d: shown.map((point) => `M${x(point.x - half)},${y(point.low ?? 0)}V${y(point.y)}H${x(point.x + half)}V${y(point.low ?? 0)}Z`).join("") })]);
  }
  const whisker = (point) => (rows ? [x(point.low), y(point.y), x(point.high), y(point.y)] : [x(point.x), y(point.low), x(point.x), y(point.high)]);
  return group([
    ...shown.filter((point) => known(point.low, point.high)).map((point) => stroke(...whisker(point), mark.colour, { "stroke-width": 2, opacity: 0.6 })),
    ...shown.map((point) => (mark.crossed?.[point.k]
      ? svg("path", { d: `M${x(point.x) - 4},${y(point.y) - 4}l8,8m0,-8l-8,8`, stroke: colour, "stroke-width": 2 })
      : svg("circle", { cx: x(point.x), cy: y(point.y), r: mark.size?.[point.k] ?? mark.size ?? 3.5 }))),
  ]);
}

// A name in lines of so many letters, broken between words where it can be.
const wrapped = (name, letters) => String(name).match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S.{0,${letters - 2}}[/-]|\\S{1,${letters}}`, "gu")) ?? [""];

let nClips = 0;
function drawFrame(spec, { rows, layers, xDomain, yDomain }, width) {
  const names = rows?.map((name) => wrapped(name, Math.max(Math.floor((0.42 * width) / LETTER), 2)));
  const depths = names?.map((lines) => 11 + LINE * lines.length);
  const height = spec.height ?? (rows ? 70 + sum(depths) : Math.round(Math.min(Math.max(0.5 * width, 210), 340)));
  const [top, bottom] = [spec.y.label || spec.marks.some((mark) => mark.kind === "rule" && mark.name) ? 24 : 10, height - (spec.x.label ? 42 : 24)];
  const middles = depths?.map((depth, k) => top + ((sum(depths.slice(0, k)) + depth / 2) * (bottom - top)) / sum(depths));
  const y = rows ? (k) => middles[k] : d3.scaleLinear(yDomain, spec.y.reverse ? [top, bottom] : [bottom, top]);
  const yTicks = rows ? [...names.entries()] : ticksOf(spec.y, y, (bottom - top) / 42).map(([value, text]) => [value, [text]]);
  const [left, right] = [12 + (rows ? 1.08 : 1) * LETTER * Math.max(1, ...yTicks.flatMap(([, lines]) => lines.map((text) => text.length))), width - 16];
  const x = (spec.x.format === "date" ? d3.scaleUtc : d3.scaleLinear)(xDomain, spec.x.reverse ? [right, left] : [left, right]);
  const frame = { x, y, rows, left, right, top, bottom };
  const clip = `clip-${++nClips}`;
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${spec.title}. ${spec.caption}` },
    svg("clipPath", { id: clip }, svg("rect", { x: left - 5, y: 0, width: right - left + 10, height: bottom + 5 })),
    ...yTicks.flatMap(([value, lines]) => [stroke(left, y(value), right, y(value), "faint"), ...lines.map((text, k) => caption(left - 6, y(value) + 4 + LINE * (k - (lines.length - 1) / 2), text, "end", rows ? "ink" : "grey"))]),
    ...ticksOf(spec.x, x, Math.max((right - left) / 85, 3)).flatMap(([value, text]) => [stroke(x(value), rows ? top : bottom, x(value), bottom + 5, rows ? "faint" : "grey"), caption(Math.min(x(value), width - 0.6 * LETTER * text.length), bottom + 18, text)]),
    spec.x.label && caption((left + right) / 2, height - 5, spec.x.label),
    spec.y.label && caption(0, 12, spec.y.label, "start"),
    svg("g", { "clip-path": `url(#${clip})` }, ...layers.map((layer) => drawMark(layer, frame))));
  const targets = layers.filter(({ mark }) => mark.tips !== false && !["band", "rule"].includes(mark.kind)).flatMap((layer) => layer.points)
    .filter((point) => isDrawn(point) && x(point.x) >= left - 1 && x(point.x) <= right + 1)
    .map((point) => ({ ...point, left: x(point.x), top: y(point.y) }));
  return { picture, width, targets: targets.sort((a, b) => (rows ? a.top - b.top : 0) || a.left - b.left) };
}

// A point of a line speaks for all the lines at that place.
function tipOf(spec, together) {
  const [{ mark, k, x }] = together;
  if (mark.tips) return [...new Set(together.map((point) => point.mark.tips?.[point.k]))].filter(Boolean).join("\n");
  const flat = spec.y.format === "names";
  const axis = flat ? spec.x : spec.y;
  const value = (point) => {
    const ends = point.mark.kind === "dots" ? point : bandAt(spec, point);
    const range = known(ends.low, ends.high) ? ` (${inWords(ends.low, axis)} to ${inWords(ends.high, axis)})` : "";
    return `${point.mark.name ? `${point.mark.name}: ` : ""}${inWords(flat ? point.x : point.y, axis)}${range}`;
  };
  const place = flat ? mark.y[k] : `${spec.x.label ? `${spec.x.label}: ` : ""}${inWords(x, spec.x)}`;
  return [place, ...together.toSorted((a, b) => b.y - a.y).map(value)].join("\n");
}

// A line's range is the band of its colour.
function bandAt(spec, { mark, k }) {
  const band = spec.marks.find((other) => other.kind === "band" && other.colour === mark.colour && other.x[k] === mark.x[k]);
  return { low: band?.low[k], high: band?.high[k] };
}

// A form with its blanks filled in.
const filled = (form, values) => JSON.parse(JSON.stringify(form), (_, held) => (held?.blank ? held.blank.split(".").reduce((group, name) => group[name], values) : held));

function chart(spec, onChoose) {
  const layout = placed(spec);
  const [tip, rings] = [html("p", { class: "tip", role: "status" }), svg("g", { fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 })];
  const named = new Map(spec.marks.filter((mark) => mark.name && mark.kind !== "rule").map((mark) => [mark.name, mark]));
  const key = named.size && html("ul", { class: "key" }, ...[...named].map(([name, mark]) => html("li", {}, html("i", { style: `background: ${themed(mark.colour)}; opacity: ${mark.opacity ?? (mark.kind === "band" ? 0.3 : 1)}` }), name)));
  let [drawn, current] = [drawFrame(spec, layout, 400), null];
  const holder = html("div", { class: "chart", tabindex: 0, role: "group", "aria-label": "Chart. The arrow keys read its values." }, drawn.picture, tip, key);
  const companions = (point) => (point.mark.kind === "line" ? drawn.targets.filter((other) => other.mark.kind === "line" && other.x === point.x) : [point]);

  function show(point) {
    current = point;
    const together = point ? companions(point) : [];
    rings.replaceChildren(...together.map(({ left, top }) => svg("circle", { cx: left, cy: top, r: 5 })));
    drawn.picture.append(rings);
    tip.textContent = point ? tipOf(spec, together) : "";
    if (!point) return;
    const above = Math.min(...together.map(({ top }) => top)) - tip.offsetHeight - 12;
    const beside = point.left > drawn.width / 2 ? point.left - tip.offsetWidth - 10 : point.left + 10;
    tip.style.left = `${Math.max(Math.min(beside, drawn.width - tip.offsetWidth), 0)}px`;
    tip.style.top = `${Math.max(above, -20)}px`;
  }

  // A dot is found when the pointer is on it. A line or a bar is found from anywhere above or below it.
  function pointAt(event) {
    const box = drawn.picture.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const distance = (point) => (point.mark.kind === "dots" ? Math.hypot(point.left - left, point.top - top) : 8 + Math.abs(point.left - left) + Math.abs(point.top - top) / 1000);
    show(d3.least(drawn.targets, distance));
  }

  holder.addEventListener("pointermove", pointAt);
  holder.addEventListener("pointerdown", pointAt);
  holder.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show(null));
  holder.addEventListener("blur", () => show(null));
  holder.addEventListener("click", () => current && onChoose?.(current.mark, current.k));
  holder.addEventListener("keydown", (event) => {
    const { targets } = drawn;
    const here = current ? companions(current) : [];
    const [before, after] = [targets.slice(0, Math.max(targets.indexOf(current), 0)).findLast((point) => !here.includes(point)), targets.slice(targets.indexOf(current) + 1).find((point) => !here.includes(point))];
    const [back, on] = [before ?? current ?? targets.at(-1), after ?? current];
    const moves = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: targets[0], End: targets.at(-1), Escape: null };
    if (event.key === "Enter" && current) onChoose?.(current.mark, current.k);
    if (!Object.hasOwn(moves, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(moves[event.key]);
  });
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (!holder.clientWidth || holder.clientWidth === drawn.width) return;
    show(null);
    const { picture } = drawn;
    picture.replaceWith((drawn = drawFrame(spec, layout, holder.clientWidth)).picture);
  })).observe(holder);
  return holder;
}

for (const holder of all("[data-plot]")) holder.replaceChildren(chart(JSON.parse(holder.textContent)));
