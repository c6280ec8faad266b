// The scores, the chances and the ranges of a choice. Each view returns its elements, or none if it has nothing to show.
const SCORES = {
  brier: { name: "Brier score", of: "the odds", digits: 4 },
  log_score: { name: "log score", of: "the odds", digits: 4 },
  abs_error: { name: "margin error", of: "the leads", digits: 2 },
  crps: { name: "CRPS", of: "the whole ranges", digits: 2 },
};
const PARTS = { office: "Office", horizon: "Horizon", election: "Election" };
const COLOURS = ["ink", "#d9782d"]; // the forecaster's and the rival's, since blue and red are the parties'

// A forecaster's own name keeps its case, but “the poll average” takes a capital.
const asHeading = (text) => (/^th(e|is) /.test(text) ? `T${text.slice(1)}` : text);
const fixed = (x, digits) => (Number.isFinite(x) ? x.toFixed(digits).replace("-", "−") : "–");
const withSign = (x, digits) => (x > 0 ? "+" : "") + fixed(x, digits);
const share = (x, digits = 1) => (Number.isFinite(x) ? percent(x, digits) : "–");
const horizonName = (days) => (days === null ? "all horizons" : days ? `${plural(days, "day")} out` : "election day");
const stacked = (first, ...more) => html("span", {}, first, ...more.map((words) => words && html("small", {}, words)));
const labelsOf = (view) => [data.label, view.label].slice(0, view.sides.length);
const region = (name, headers, rows) => html("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": name }, table(headers, rows));
const figure = (title, words, spec, ...more) => html("figure", {}, html("figcaption", {}, html("h3", {}, title), html("p", {}, words)), chart({ title, caption: words, ...spec }), ...more);
const luckWords = ({ mean, half }) => (Number.isNaN(half) ? ["too few elections to tell", "There are too few elections to rule out chance."]
  : Math.abs(mean) > half ? ["more than chance", "That is more than chance."] : ["could be chance", "That could be chance."]);
const headersOf = (view) => [...labelsOf(view).map(asHeading), ...(view.rival ? [data.tournament ? "Verdict" : `${asHeading(data.label)} was`] : [])];

// As the top of the page puts it: a record speaks of its own forecaster, and a comparison of the winner.
function betterOf(score, sides, view) {
  const means = sides.map((cells) => meanOf(cells, score));
  const k = +(data.tournament && means[1] < means[0]);
  const gain = Math.abs(means[k] / means[1 - k] - 1);
  const size = gain < 0.0005 ? "under 0.1% " : Number.isFinite(gain) ? `${percent(gain, +(gain < 0.095))} ` : "";
  return means[0] === means[1] ? null : { name: labelsOf(view)[k], by: size + (means[k] < means[1 - k] ? "better" : "worse") };
}

function verdictCell(score, sides, view) {
  const [gap, better] = [gapIn(score, sides), betterOf(score, sides, view)];
  return !gap.n ? "–" : better ? stacked(data.tournament ? `${asHeading(better.name)}: ${better.by}` : better.by, gap.elections > 1 && luckWords(gap)[0]) : "the same";
}

// The choice cut by one of its parts. Every horizon is shown, whichever is chosen.
function slicesOf(view, choice, by) {
  const parts = {
    office: data.offices.map(({ label }, office) => ({ name: label, office })).filter(({ office }) => (choice.office ?? office) === office),
    horizon: data.horizons.map((horizon) => ({ name: horizon ? horizonName(horizon) : "Election day", horizon })),
    election: choice.cycles.map((cycle) => ({ name: String(cycle), cycles: [cycle] })),
  };
  return parts[by].map((part) => ({ name: part.name, sides: scoresOf(view, { ...choice, ...part }) })).filter(({ sides }) => sides[0].length);
}
const sliceName = ({ name, sides }, by) => stacked(name, by === "election" && total(sides[0], "provisional") && "provisional");

function chosenView(view, { office, cycles, horizon }) {
  const years = cycles.length === data.cycles.length && cycles.length > 1 ? "all elections" : cycles.join(", ") || "no election";
  const whose = data.tournament ? [data.label] : [];
  const parts = [...whose, office === null && data.offices.length > 1 ? "all offices" : data.offices[office ?? 0].label, years, horizonName(data.horizons.length > 1 ? horizon : data.nearest)];
  return [`Showing ${parts.join(" · ")}${view.rival ? `, on the races shared with ${view.label}` : ""}.`];
}

function summaryView(view, choice) {
  const sides = scoresOf(view, choice);
  if (!sides[0].length) return nothingChosen(view, choice);
  const [cells, { name, of }] = [sides[0], SCORES[choice.score]];
  const caveats = [total(cells, "provisional") && `${thousands(total(cells, "provisional"))} are judged on provisional results.`];
  if (!view.rival) return [html("p", {}, `${chosenView(view, choice)} That is ${plural(total(cells, "n"), "forecast")}. `, ...caveats)];
  const [gap, better] = [gapIn(choice.score, sides), betterOf(choice.score, sides, view)];
  if (!gap.n) return [html("p", {}, `The two cannot be compared by ${name} on these races. Choose another score.`)];
  const uneven = Math.round(gap.effective) < gap.elections ? `, which count as ${gap.effective.toFixed(1)}` : "";
  const transcribed = total(sides[1], "transcribed");
  const found = better ? `By ${name}, ${of} of ${better.name} were ${better.by}. ${luckWords(gap)[1]}` : `By ${name}, neither was better.`;
  return [html("p", {}, html("strong", {}, found), ` It rests on ${plural(gap.n, "forecast")} that both made, in ${plural(gap.elections, "election")}${uneven}. `,
    ...caveats, transcribed && ` ${thousands(transcribed)} of the rival’s chances were copied out by a language model.`)];
}

// Most rivals forecast only a few elections, offices and days, so an empty choice says which.
function nothingChosen(view, choice) {
  const cells = sums[view.sides[0].scores];
  const among = (values, column) => values.filter((value) => cells.some((cell) => cell[column] === value));
  const [cycles, horizons, offices] = [among(data.cycles, "cycle"), among(data.horizons, "days_out"), among([...data.offices.keys()], "office")];
  const parts = [offices.map((k) => data.offices[k].label), cycles, horizons.map(horizonName)].map((list) => list.join(", "));
  const widen = { office: "", elections: "", horizon: horizons.includes(choice.horizon) ? choice.horizon : (horizons[0] ?? "all") };
  return [html("p", {}, html("strong", {}, "No forecast fits this choice."), ` ${view.rival ? `The comparison with ${view.label}` : "The record"} has ${parts.join("; ")}. `,
    changeButton("Show those", { ...widen, horizon: String(widen.horizon) }))];
}

function changeButton(words, changes) {
  const button = html("button", { type: "button", class: "button" }, words);
  button.addEventListener("click", () => address.set(changes));
  return button;
}

function scoresView(view, choice) {
  const sides = scoresOf(view, choice);
  const row = (name, detail, value, last) => [stacked(name, detail), ...sides.map(value), ...(view.rival ? [last] : [])];
  const has = (score) => sides.some((cells) => total(cells, `n_${score}`));
  const rows = [
    ...Object.entries(SCORES).filter(([score]) => has(score)).map(([score, { name, of, digits }]) => row(`Error of ${of}`, name, (cells) => fixed(meanOf(cells, score), digits), view.rival && verdictCell(score, sides, view))),
    has("brier") && row("Upsets", "favourites who lost", (cells) => (total(cells, "n_brier") ? stacked(thousands(total(cells, "upsets")), `${fixed(total(cells, "expected_upsets"), 0)} expected`) : "–")),
    has("error") && row("Average lean", "toward the side that was overrated", (cells) => (total(cells, "n_error") ? lead(meanOf(cells, "error")) : "–")),
    ...[80, 95].map((level) => has(`coverage_${level}`) && row(`Inside the ${level}% range`, "", (cells) => share(meanOf(cells, `coverage_${level}`)))),
  ].filter(Boolean);
  return rows.length ? [region("Scores", ["Measure", ...headersOf(view)], rows), note("A lower error is better.")] : [];
}

function ownBreakdown(slices, by, score) {
  const rows = slices.map((slice) => {
    const [cells] = slice.sides;
    const upsets = total(cells, "n_brier") ? `${total(cells, "upsets")} (${fixed(total(cells, "expected_upsets"), 0)})` : "–";
    return [sliceName(slice, by), thousands(total(cells, "n")), html("span", { class: "whole" }, upsets), fixed(meanOf(cells, score), SCORES[score].digits), share(meanOf(cells, "coverage_80"))];
  });
  return html("div", {}, html("h3", {}, `By ${by}`), region(`By ${by}`, [PARTS[by], "Forecasts", "Upsets (expected)", SCORES[score].name, "In 80% range"], rows));
}

function rivalBreakdown(slices, by, score, view) {
  const { name, digits } = SCORES[score];
  // As in the tables, a tournament takes the first model's score from each other's.
  const ordered = (pair) => (data.tournament ? pair.toReversed() : pair);
  const [gaps, [left, right]] = [slices.map(({ sides }) => gapIn(score, ordered(sides))), ordered(labelsOf(view))];
  const ends = (sign) => gaps.map(({ mean, half }) => mean + sign * half);
  const range = ({ mean, half }) => (Number.isNaN(half) ? "" : `${withSign(mean - half, digits)} to ${withSign(mean + half, digits)}`);
  const tips = gaps.map((gap, k) => [slices[k].name, withSign(gap.mean, digits), range(gap)].filter(Boolean).join("\n"));
  const marks = [{ kind: "rule", x: [0] }, { kind: "dots", x: gaps.map(({ mean }) => mean), y: slices.map((slice) => slice.name), low: ends(-1), high: ends(1), size: 4.5, tips }];
  const rows = slices.map((slice, k) => [stacked(sliceName(slice, by), plural(gaps[k].n, "forecast")), ...slice.sides.map((cells) => fixed(meanOf(cells, score), digits)), verdictCell(score, slice.sides, view)]);
  const uneven = by === "horizon" && gaps.some(({ n }) => n !== gaps[0].n);
  const words = `Left of zero favours ${left}, and right ${right}.${gaps.some(range) ? " A line that crosses zero could be chance." : " No row has elections enough to rule out chance."}${uneven ? " The races differ from one horizon to another." : ""}`;
  return figure(`By ${by}`, words, { x: { format: "signed", label: `Difference in ${name}` }, y: { format: "names" }, marks },
    html("details", {}, html("summary", {}, `The figures by ${by}`), region(`By ${by}`, [PARTS[by], ...headersOf(view)], rows)));
}

function breakdownsView(view, choice) {
  return Object.keys(PARTS).flatMap((by) => {
    const slices = slicesOf(view, choice, by).filter(({ sides }) => !view.rival || gapIn(choice.score, sides).n);
    return slices.length < 2 ? [] : (view.rival ? rivalBreakdown : ownBreakdown)(slices, by, choice.score, view);
  });
}

function reliabilityFigure(view, choice) {
  const marks = view.sides.flatMap((side, k) => {
    const cells = cellsOf(side.chances, choice);
    const bands = [...new Set(cells.map(({ band }) => band))].sort((a, b) => a - b).map((band) => winsOf(cells.filter((cell) => cell.band === band)));
    const [name, column] = [asHeading(labelsOf(view)[k]), (key) => bands.map((band) => band[key])];
    const tips = bands.map(({ n, expected, observed }) => `${name}\nGiven ${share(expected)}, ${share(observed)} of ${thousands(n)} won`);
    const luck = { kind: "dots", x: column("expected"), y: column("expected"), low: column("low"), high: column("high"), size: 0, colour: "grey", tips: false };
    const dots = { kind: "dots", x: column("expected"), y: column("observed"), size: column("n").map((n) => 2.5 + Math.min(Math.sqrt(n) / 4, 4)), name, colour: COLOURS[k], opacity: 0.8, tips };
    return bands.length ? [...(k ? [] : [luck]), dots] : [];
  });
  const perfect = { kind: "line", x: [0, 1], y: [0, 1], colour: "grey", size: 1, dashed: true, tips: false };
  const axis = (label) => ({ format: "percent", label, domain: [-0.02, 1.02] });
  const luck = marks.some(({ low }) => low?.some(Number.isFinite)) ? " Grey is as far as chance alone would take them." : "";
  return figure("Chances against outcomes", `Each dot is a group of races, and belongs on the dashed line.${luck}`, { height: 300, x: axis("Chance given to the Democrat"), y: axis("How often they won"), marks: [perfect, ...marks] });
}

function chancesView(view, choice) {
  const cells = cellsOf(view.favourites, choice);
  if (!cells.length) return [];
  const entry = (own) => {
    const { observed, n, off } = winsOf(own);
    const digits = observed > 0.99 && observed < 1 - 1e-6 ? 1 + (observed > 0.999) : 0;
    return n ? stacked(share(total(own, "won") / n, digits) + (off ? "*" : ""), `of ${thousands(n)}`) : "none";
  };
  const rows = data.bands.map((name, band) => [name, cells.filter((cell) => cell.band === band)]).filter(([, own]) => own.length)
    .map(([name, own]) => [html("span", { class: "whole" }, name), ...[0, 1].map((party) => entry(own.filter((cell) => cell.party === party))), entry(own)]);
  const favourites = region("Favourites", ["Chance given", "Democrats", "Republicans", "All"], rows);
  return [reliabilityFigure(view, choice), html("div", {}, html("h3", {}, "Favourites who won, by their chance"), favourites, favourites.textContent.includes("*") && note("* Further from the forecast than chance allows."))];
}

function rangesView(view, choice) {
  const whole = { name: "As chosen", sides: scoresOf(view, choice) };
  const hasRanges = ({ sides }) => total(sides[0], "n_coverage_80");
  if (!hasRanges(whole)) return [];
  const cuts = Object.keys(PARTS).map((by) => [`By ${by}`, slicesOf(view, choice, by).filter(hasRanges)]).filter(([, slices]) => slices.length > 1);
  return (cuts.length ? cuts : [["As chosen", [whole]]]).map(([title, slices]) => {
    const [y, found] = [slices.map(({ name }) => name), slices.map(({ sides }) => sides.map(coverageOf))];
    const luck = { kind: "dots", x: y.map(() => 0.8), y, low: found.map(([own]) => own.low), high: found.map(([own]) => own.high), size: 0, colour: "grey", tips: false };
    const dots = labelsOf(view).map((name, k) => ({ kind: "dots", x: found.map((sides) => sides[k].observed), y, name: view.rival && asHeading(name), colour: COLOURS[k], size: 4.5 })).filter(({ x }) => x.some(Number.isFinite));
    const words = `Dots are what happened, and the dashed line is the aim.${luck.low.some(Number.isFinite) ? " Grey is as far as chance alone would take them." : ""}`;
    return figure(title, words, { x: { format: "percent", label: "Inside the 80% range" }, y: { format: "names" }, marks: [{ kind: "rule", x: [0.8], colour: "grey", dashed: true }, luck, ...dots] });
  });
}
