// The charts of whole chambers.
const SHOWN_TIPPING_POINTS = 8;
const LEAST_COMBINATION = 0.005;

function drawSeats(holder, office, view) {
  const { bars, extent, low, high } = view.chambers.get(office.key);
  const totals = bars.DEM.map((p, k) => p + bars.REP[k] + bars.OTHER[k]);
  const seats = [...totals.keys()].filter((k) => k >= extent[0] && k <= extent[1]);
  const tips = seats.map((k) => `${k} ${office.unit}: ${percent(totals[k], 1)}\n${k} or more: ${percent(sum(totals.slice(k)), 1)}`);
  const tallest = 1.05 * Math.max(...totals);
  const values = { seats, tips, width: seats.length < 90 ? undefined : 1, range: [low - 0.5, high + 0.5], heights: [tallest, tallest] };
  let bottom = seats.map(() => 0);
  for (const caucus of CAUCUSES) {
    values[caucus] = { bottom, top: seats.map((k, i) => bottom[i] + bars[caucus][k]) };
    bottom = values[caucus].top;
  }
  const inside = chance(sum(totals.slice(low, high + 1)));
  const rounded = inside !== "80%" && ` It is rounded out to whole ${office.unit}, so its bars add to ${inside}.`;
  holder.replaceChildren(chart(filled(office.seats_form, values)), note(`The shaded band is the 80% range, ${low} to ${high}.`, rounded));
}

const bar = (share) => html("span", { class: "bar" }, html("span", { style: `width: ${100 * share}%` }));

function drawTipping(holder, office, view) {
  const { tipping } = view.chambers.get(office.key);
  const [top, rest] = [tipping.slice(0, SHOWN_TIPPING_POINTS), tipping.slice(SHOWN_TIPPING_POINTS)];
  const items = top.map(([race, p]) => html("li", {}, link(race, {}, html("span", {}, race.seat), bar(p / top[0][1]), html("span", {}, p > 0.001 && p < 0.1 ? percent(p, 1) : chance(p)))));
  holder.replaceChildren(top.length ? html("ol", { class: "ranking" }, ...items) : html("p", {}, "No single race decides it."));
  if (rest.length) holder.append(note(`Left out: ${plural(rest.length, "more race")}, with ${chance(sum(rest.map(([, p]) => p)))} in all.`));
}

function drawCombinations(holder, _, view) {
  const offices = data.contested.map((key) => data.offices.find((office) => office.key === key));
  const likely = view.combinations.filter(({ p }) => p >= LEAST_COMBINATION).sort((a, b) => b.p - a.p);
  const party = (caucus) => html("span", { class: `party ${caucus.toLowerCase()}` }, { DEM: "Dem.", REP: "Rep.", OTHER: "Neither" }[caucus]);
  const rows = likely.map(({ winners, p }) => [...winners.map(party), html("span", { class: "measure" }, bar(p / likely[0].p), html("b", {}, chance(p)))]);
  const rest = 1 - sum(likely.map(({ p }) => p));
  const others = rest > 1e-6 ? [note(`Left out: ${plural(view.combinations.length - likely.length, "rarer outcome")}, with ${chance(rest)} in all.`)] : [];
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
