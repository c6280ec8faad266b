// The charts of whole chambers.
const SHOWN_TIPPING_POINTS = 8;
const LEAST_COMBINATION = 0.005;

function drawSeats(holder, office, view) {
  const { bars, extent, low, high } = view.chambers.get(office.key);
  const needed = office.needed?.DEM;
  const totals = bars.DEM.map((p, k) => p + bars.REP[k] + bars.OTHER[k]);
  const [first, last] = [Math.min(extent[0], needed - 2 || Infinity), Math.max(extent[1], needed + 1 || 0)];
  const tallest = Math.max(...totals);
  const [x, y] = [scale(first - 0.5, last + 0.5, LEFT, RIGHT), scale(0, tallest * 1.05, BOTTOM, TOP)];
  const half = last - first < 90 ? 0.43 : 0.5;
  const base = new Float64Array(totals.length);
  const stacks = CAUCUSES.map((caucus) => {
    const outlines = [...bars[caucus].entries()].filter(([k, p]) => p && k >= first && k <= last);
    const d = outlines.map(([k, p]) => `M${x(k - half)},${y(base[k])}V${y((base[k] += p))}H${x(k + half)}v${y(0) - y(p)}Z`).join("");
    return svg("path", { d, fill: COLOURS[caucus] });
  });
  const fine = tallest < 0.02;
  const heights = ticks(0, tallest * 1.05 * (fine ? 1000 : 100), 4).map((tick) => tick / (fine ? 1000 : 100));
  const goal = needed && x(needed - 0.5);
  const marks = [
    svg("rect", { x: x(low - 0.5), y: TOP, width: x(high + 0.5) - x(low - 0.5), height: BOTTOM - TOP, fill: "var(--band)" }),
    ...heights.flatMap((p) => [rule(LEFT, y(p), RIGHT, y(p)), label(LEFT - 6, y(p) + 4, percent(p, +fine), "end")]),
    ...stacks,
    ...ticks(Math.max(first, 0), Math.min(last, office.seats), 8).map((k) => label(x(k), HEIGHT - 8, k)),
    ...(needed ? [rule(goal, TOP - 4, goal, BOTTOM + 4, true), label(Math.min(Math.max(goal, 90), WIDTH - 50), TOP - 9, `${needed} to win`, "middle", "var(--ink)")] : []),
  ];
  const inside = chance(sum(totals.slice(low, high + 1)));
  const words = `The shaded band is the 80% range, ${low} to ${high}.${inside === "80%" ? "" : ` It is rounded out to whole ${office.unit}, so its bars add to ${inside}.`}`;
  holder.replaceChildren(plot(`The chance of each number of Democratic ${office.unit}. ${words}`, marks), html("p", { class: "note" }, words));
}

function drawOdds(holder, office) {
  const days = office.history.dates.map(Date.parse);
  const [x, y] = [scale(days[0], days.at(-1), LEFT, RIGHT - 52), scale(0, 1, BOTTOM, TOP - 10)];
  const now = (caucus) => office.history[caucus].at(-1);
  const lines = ["DEM", "REP"].flatMap((caucus) => {
    const points = office.history[caucus].flatMap((p, k) => (p === null ? [] : [[x(days[k]), y(p)]]));
    const above = now("DEM") > now("REP") === (caucus === "DEM");
    const middle = y((now("DEM") + now("REP")) / 2);
    const height = above ? Math.min(y(now(caucus)), middle - 7) : Math.max(y(now(caucus)), middle + 7);
    const end = label(RIGHT - 46, height + 4, `${INITIALS[caucus]} ${chance(now(caucus))}`, "start", COLOURS[caucus]);
    const dots = points.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.6, fill: COLOURS[caucus] }));
    return [line(points, COLOURS[caucus]), ...dots, fill(end, { "font-weight": 700 }, [])];
  });
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((p) => [rule(LEFT, y(p), RIGHT - 52, y(p)), label(LEFT - 6, y(p) + 4, percent(p), "end")]);
  const start = office.history.DEM.findIndex((p) => p !== null);
  const words = `The Democrats’ chance went from ${chance(office.history.DEM[start])} on ${dateWords(days[start], { day: "numeric", month: "long" })} to ${chance(now("DEM"))}.`;
  holder.replaceChildren(plot(words, [...grid, ...monthLabels(x), ...lines]));
}

const bar = (share) => html("span", { class: "bar" }, html("span", { style: `width: ${100 * share}%` }));

function drawTipping(holder, office, view) {
  const top = view.chambers.get(office.key).tipping.slice(0, SHOWN_TIPPING_POINTS);
  const items = top.map(([race, p]) => html("li", {}, link(race, {}, html("span", {}, race.seat), bar(p / top[0][1]), html("span", {}, p > 0.001 && p < 0.1 ? percent(p, 1) : chance(p)))));
  holder.replaceChildren(top.length ? html("ol", { class: "ranking" }, ...items) : html("p", {}, "No single race decides it."));
}

function drawCombinations(holder, _, view) {
  const offices = data.contested.map((key) => chambers.get(key).office);
  const likely = view.combinations.filter(({ p }) => p >= LEAST_COMBINATION).sort((a, b) => b.p - a.p);
  const party = (caucus) => html("span", { class: `party ${caucus.toLowerCase()}` }, { DEM: "Dem.", REP: "Rep.", OTHER: "Neither" }[caucus]);
  const rows = likely.map(({ winners, p }) => [...winners.map(party), html("span", { class: "measure" }, bar(p / likely[0].p), html("b", {}, chance(p)))]);
  const rest = 1 - sum(likely.map(({ p }) => p));
  const others = rest > 1e-6 ? [html("p", { class: "note" }, `All other outcomes together: ${chance(rest)}.`)] : [];
  holder.replaceChildren(table([...offices.map((office) => office.label), "Chance"], rows, { class: "combinations" }), ...others);
}

// The sentences and cards hold the forecast's own figures, each in an element that names it.
function writeFigures(view) {
  for (const element of all("[data-figure]")) {
    const { figure, of } = element.dataset;
    const x = view.n ? (view.chambers.get(of) ?? view.races.get(of))[figure] : NaN;
    element.dataset.stated ??= element.textContent;
    const words = !Number.isFinite(x) ? "–" : ["mean", "repMean", "low", "high"].includes(figure) ? x.toFixed(0) : chance(x);
    element.textContent = view.picks.size ? words : element.dataset.stated;
    element.closest(".if-likely")?.toggleAttribute("hidden", !(x >= LEAST_COMBINATION));
  }
  for (const part of all("[data-share]")) part.style.flexGrow = view.chambers.get(part.dataset.of)[part.dataset.share] || 0;
}

function drawCharts(view) {
  const drawers = { map: drawMap, path: drawPath, seats: drawSeats, odds: drawOdds, tipping: drawTipping, combinations: drawCombinations };
  for (const holder of all("[data-chart]")) {
    const { chart, of } = holder.dataset;
    if (view.n || ["map", "odds"].includes(chart)) drawers[chart](holder, data.offices.find(({ key }) => key === of), view);
    else holder.replaceChildren(html("p", {}, "No simulation has all your picks."));
  }
  writeFigures(view);
}
