// The charts of whole chambers.
const SHOWN_TIPPING_POINTS = 8;
const LEAST_COMBINATION = 0.005;

function drawSeats(holder, office, view) {
  const { bars, extent, low, high } = view.chambers.get(office.key);
  const needed = office.needed?.DEM;
  const totals = bars.DEM.map((p, k) => p + bars.REP[k] + bars.OTHER[k]);
  const seats = [...totals.keys()].filter((k) => k >= extent[0] && k <= extent[1]);
  const tips = seats.map((k) => `${k} ${office.unit}: ${percent(totals[k], 1)}\n${k} or more: ${percent(sum(totals.slice(k)), 1)}`);
  const tallest = 1.05 * Math.max(...totals);
  let top = seats.map(() => 0);
  const stacks = CAUCUSES.map((caucus) => {
    const below = top;
    top = seats.map((k, i) => below[i] + bars[caucus][k]);
    const y = top.map((p, i) => (p > below[i] ? p : null));
    return { kind: "bars", x: seats, low: below, y, tips, colour: COLOURS[caucus], size: seats.length < 90 ? 0.86 : 1 };
  });
  const range = { kind: "band", x: [low - 0.5, high + 0.5], low: [0, 0], high: [tallest, tallest], colour: "grey", opacity: 0.12 };
  const marks = [range, ...stacks, ...(needed ? [{ kind: "rule", x: [needed - 0.5], name: `${needed} to win` }] : [])];
  const inside = chance(sum(totals.slice(low, high + 1)));
  const words = `The shaded band is the 80% range, ${low} to ${high}.${inside === "80%" ? "" : ` It is rounded out to whole ${office.unit}, so its bars add to ${inside}.`}`;
  holder.replaceChildren(chart({ x: { format: "year" }, y: { format: "percent", domain: [0, tallest] }, marks, description: `The chance of each number of Democratic ${office.unit}. ${words}` }), html("p", { class: "note" }, words));
}

const bar = (share) => html("span", { class: "bar" }, html("span", { style: `width: ${100 * share}%` }));

function drawTipping(holder, office, view) {
  const { tipping } = view.chambers.get(office.key);
  const [top, rest] = [tipping.slice(0, SHOWN_TIPPING_POINTS), tipping.slice(SHOWN_TIPPING_POINTS)];
  const items = top.map(([race, p]) => html("li", {}, link(race, {}, html("span", {}, race.seat), bar(p / top[0][1]), html("span", {}, p > 0.001 && p < 0.1 ? percent(p, 1) : chance(p)))));
  holder.replaceChildren(top.length ? html("ol", { class: "ranking" }, ...items) : html("p", {}, "No single race decides it."));
  if (rest.length) holder.append(html("p", { class: "note" }, `Left out: ${plural(rest.length, "more race")}, with ${chance(sum(rest.map(([, p]) => p)))} in all.`));
}

function drawCombinations(holder, _, view) {
  const offices = data.contested.map((key) => data.offices.find((office) => office.key === key));
  const likely = view.combinations.filter(({ p }) => p >= LEAST_COMBINATION).sort((a, b) => b.p - a.p);
  const party = (caucus) => html("span", { class: `party ${caucus.toLowerCase()}` }, { DEM: "Dem.", REP: "Rep.", OTHER: "Neither" }[caucus]);
  const rows = likely.map(({ winners, p }) => [...winners.map(party), html("span", { class: "measure" }, bar(p / likely[0].p), html("b", {}, chance(p)))]);
  const rest = 1 - sum(likely.map(({ p }) => p));
  const others = rest > 1e-6 ? [html("p", { class: "note" }, `Left out: ${plural(view.combinations.length - likely.length, "rarer outcome")}, with ${chance(rest)} in all.`)] : [];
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

const DRAWERS = { map: drawMap, path: drawPath, seats: drawSeats, tipping: drawTipping, combinations: drawCombinations };

function drawCharts(view) {
  for (const holder of all("[data-chart]")) {
    const { chart, of } = holder.dataset;
    if (view.n || chart === "map") DRAWERS[chart](holder, data.offices.find(({ key }) => key === of), view);
    else holder.replaceChildren(html("p", {}, "No simulation has all your picks."));
  }
  writeFigures(view);
}
