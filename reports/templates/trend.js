// The trend's charts, one day's figures and the list of polls, all following the address.
// The marks are those of reports/plots/trend.py, with days counted from the first.
const trend = JSON.parse(document.getElementById("trend-data").textContent);
const byId = (id) => document.getElementById(id);
const DAY = 864e5;
const FEW = 15; // polls listed at first
const MOST_TIPS = 150; // polls in view, beyond which the pointer reads days and not dots
const timeOf = (day) => +new Date(trend.first) + day * DAY;
const isoOf = (day) => new Date(timeOf(day)).toISOString().slice(0, 10);
const dayIn = (name, usual) => {
  const day = Math.round((new Date(address.get(name)) - timeOf(0)) / DAY);
  return Number.isFinite(day) ? Math.min(Math.max(day, 0), trend.last) : usual;
};
const shareInWords = (x, { net }) => (x === null ? "" : `${net && x > 0 ? "+" : ""}${x.toFixed(1)}${net ? "" : "%"}`.replace("-", "−"));
const shortDate = (day) => dateWords(timeOf(day), { day: "numeric", month: "short", year: "numeric" });
const polls = trend.polls.map(([firm, start, end, size, weight], k) => ({ k, pollster: trend.pollsters[firm], start, end, size, weight }));
const options = trend.layers.filter(({ net }) => !net);
const usualShown = options.filter(({ leading }) => leading).map(({ name }) => name).join("|");
const inFull = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", dateStyle: "long" });

function choices() {
  const [from, to] = [dayIn("from", 0), dayIn("to", trend.last)].sort((a, b) => a - b);
  const names = `|${address.get("show") || usualShown}|`;
  const shown = trend.layers.filter(({ name, net }) => net || names.includes(`|${name}|`));
  const words = plainly(address.get("find")).split(/\s+/).filter(Boolean);
  const text = (poll) => (poll.text ??= plainly(`${poll.pollster} ${isoOf(poll.end)} ${inFull.format(timeOf(poll.end))}`));
  const has = (poll, word) => (/^\d+$/.test(word) ? text(poll).split(" ").includes(word) : text(poll).includes(word));
  const found = polls.filter((poll) => from <= poll.end && poll.end <= to && words.every((word) => has(poll, word)));
  return { from, to, shown, found, searching: words.length > 0 };
}

// A mark with only these of its points.
function cut(mark, kept) {
  const columns = Object.entries(mark).map(([name, value]) => [name, Array.isArray(value) ? kept.map((k) => value[k]) : value]);
  return { ...Object.fromEntries(columns), x: kept.map((k) => timeOf(mark.x[k])) };
}

function marksOf(layer, { from, to, found }) {
  const [dots, ...ribbon] = layer.marks;
  const asked = found.filter(({ k }) => dots.y[k] !== null);
  const few = found.length <= MOST_TIPS;
  const tips = few && asked.map((poll) => `${poll.pollster}, ${longDate(timeOf(poll.end))}\n${layer.name}: ${shareInWords(dots.y[poll.k], layer)}`);
  const inView = ({ x, kind }) => [...x.keys()].filter((k) => (kind === "dots" ? from <= x[k] && x[k] <= to : (x[k + 1] ?? x[k] + 1) > from && (x[k - 1] ?? x[k] - 1) < to));
  return [{ ...cut(dots, asked.map(({ k }) => k)), tips, size: few ? 3 : dots.size }, ...ribbon.map((mark) => cut(mark, inView(mark))).filter(({ x }) => x.length)];
}

function drawCharts(chosen) {
  const room = chosen.to - chosen.from < 6 ? 3 : (chosen.to - chosen.from) / 100;
  for (const [id, frame] of Object.entries(trend.frames)) {
    const layers = chosen.shown.filter(({ net }) => net === (id === "net"));
    const marks = layers.flatMap((layer) => marksOf(layer, chosen)).sort((a, b) => !!a.name - !!b.name);
    const x = { ...frame.x, domain: [timeOf(chosen.from - room), timeOf(chosen.to + room)] };
    const readDay = (mark, k) => address.set({ day: new Date(mark.x[k]).toISOString().slice(0, 10) }, { replace: true });
    byId(`${id}-chart`).replaceChildren(chart({ ...frame, x, marks: [...frame.marks, ...marks] }, readDay));
  }
  const hidden = options.filter((layer) => !chosen.shown.includes(layer)).length;
  byId("left-out").textContent = [hidden && `${hidden} of the ${options.length} options ${hidden > 1 ? "are" : "is"} left out of the chart.`, chosen.searching && "Only the polls that match your search are drawn."].filter(Boolean).join(" ");
}

// A layer's share and range on a day, or nothing if it did not stand then. Each line follows its band.
function reading({ marks }, day) {
  const at = marks.findIndex(({ name, kind, x }) => name && (kind === "dots" ? x.includes(day) : x[0] <= day && day <= x.at(-1)));
  if (at < 0) return null;
  const { x, y, kind } = marks[at];
  const { low, high } = marks[kind === "dots" ? at : at - 1];
  const k = x.findIndex((other) => other >= day);
  return [y, low, high].map((v) => (x[k] === day ? v[k] : v[k] + ((v[k - 1] - v[k]) * (x[k] - day)) / (x[k] - x[k - 1])));
}

function showDay({ from, to }) {
  const day = dayIn("day", Math.min(Math.max(trend.polled, from), to));
  if (document.activeElement !== byId("day")) byId("day").value = isoOf(day);
  Object.assign(byId("slider"), { min: Math.min(from, day), max: Math.max(to, day), value: day }).setAttribute("aria-valuetext", longDate(timeOf(day)));
  const read = trend.layers.map((layer) => [layer, reading(layer, day)]).filter(([, figures]) => figures);
  const order = trend.frames.net ? read : read.toSorted(([, a], [, b]) => b[0] - a[0]);
  const rows = order.map(([layer, [mean, low, high]]) => [layer.name, shareInWords(mean, layer), `${shareInWords(low, layer)} to ${shareInWords(high, layer)}`]);
  byId("on-day").replaceChildren(table([longDate(timeOf(day)), day > trend.polled ? "Projection" : "Poll average", "80% range"], rows));
}

function listPolls({ found, shown }) {
  const n = Math.max(+address.get("polls") || 0, FEW);
  const rows = found.toReversed().slice(0, n).map((poll) => [
    poll.pollster,
    poll.start < poll.end ? `${dateWords(timeOf(poll.start), { day: "numeric", month: "short" })} to ${shortDate(poll.end)}` : shortDate(poll.end),
    ...shown.map((layer) => shareInWords(layer.marks[0].y[poll.k], layer)),
    poll.size ? thousands(poll.size) : "Not given",
    poll.weight < 1 ? `Down-weighted to ${poll.weight < 0.01 ? "under 0.01" : poll.weight.toFixed(2)}` : "Full",
  ]);
  byId("poll-list").replaceChildren(table(["Pollster", "Dates", ...shown.map(({ name }) => name), "Sample", "Weight"], rows, { class: "words-2" }));
  byId("poll-list").hidden = !rows.length;
  const more = found.length - rows.length;
  byId("found").textContent = !found.length ? "No poll in this period matches." : `Polls found: ${thousands(found.length)}.${more ? ` These are the newest ${thousands(n)}, with ${thousands(more)} more left out.` : ""}`;
  byId("more").hidden = !more;
  byId("more").onclick = () => address.set({ polls: 4 * n }, { replace: true });
}

const periods = [["All", 0], ...[["Last year", 365], ["Last 3 months", 91], ["Last month", 30]].map(([name, days]) => [name, trend.polled - days]).filter(([, from]) => from > 0)];
const buttons = periods.map(([name, from]) => {
  const button = html("button", { type: "button", class: "button" }, name);
  button.addEventListener("click", () => address.set({ from: from && isoOf(from), to: from && isoOf(trend.polled), day: "" }));
  return button;
});
byId("periods").append(...buttons, copyLinkButton());
const boxes = options.map(({ name }) => html("input", { type: "checkbox", value: name }));
byId("options").append(...boxes.map((box) => html("label", {}, box, ` ${box.value}`)));
byId("options").addEventListener("input", () => {
  const show = boxes.filter((box) => box.checked).map((box) => box.value).join("|") || "|";
  address.set({ show: show === usualShown ? "" : show });
});
for (const id of ["from", "to", "day"]) {
  Object.assign(byId(id), { min: isoOf(0), max: isoOf(trend.last) });
  byId(id).addEventListener("input", ({ target }) => address.set({ [id]: target.value }, { replace: true }));
}
byId("slider").addEventListener("input", ({ target }) => address.set({ day: isoOf(+target.value) }, { replace: true }));
address.bind(byId("find"));

let drawnFor;
address.follow(() => {
  const chosen = choices();
  for (const id of ["from", "to"]) if (document.activeElement !== byId(id)) byId(id).value = isoOf(chosen[id]);
  for (const box of boxes) box.checked = chosen.shown.some(({ name }) => name === box.value);
  periods.forEach(([, from], k) => buttons[k].setAttribute("aria-pressed", chosen.from === from && chosen.to === (from ? trend.polled : trend.last)));
  // Choosing a day leaves the chart, and so the keyboard's place in it.
  const view = JSON.stringify(["from", "to", "show", "find"].map(address.get));
  if (view !== drawnFor) drawCharts(chosen);
  drawnFor = view;
  showDay(chosen);
  listPolls(chosen);
});
