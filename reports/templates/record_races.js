// Single races, as reports/pages/record_races.py packed them: the lists of misses, the search, and one race opened.
const FIRST_SHOWN = 10;
const MORE_SHOWN = 200;
const MISSING = -(2 ** 15);

// A block's forecasts, by the numbers of their races. It is unpacked when it is first wanted.
function forecastsIn(block) {
  if (block.forecasts) return block.forecasts;
  const columns = Object.entries(block.columns).map(([name, text]) => [name, new Int16Array(buffer(text))]);
  const rows = Array.from(columns[0][1], (_, k) => Object.fromEntries(columns.filter(([, values]) => values[k] !== MISSING).map(([name, values]) => [name, values[k] / data.scales[name]])));
  return (block.forecasts = new Map(rows.map((row) => [row.race, { ...row, race: data.races[row.race], at: row.race, days: block.days_out }])));
}
const blocksOf = (forecaster, horizon) => data.blocks.filter((block) => block.forecaster === forecaster && (horizon ?? block.days_out) === block.days_out);

const leadIn = (race, points) => (Number.isFinite(points) ? lead(points, race.tags) : "–");
const sideName = (race, k) => {
  const [names, tag] = [[race.dem, race.rep][k], race.tags[k]];
  return names ? `${names} (${tag})` : { D: "The Democrat", R: "The Republican", I: "The independent" }[tag];
};
const thirdName = (race) => (race.tags[0] === "I" && race.result > 0 ? sideName(race, 0) : race.other || "An independent");
// Of several candidates on one side, the results do not say which won.
const oneOf = (race, k) => (sideName(race, k).includes("; ") ? ["A Democrat", "A Republican"][k] : sideName(race, k));
const winnerName = (race) => ({ D: oneOf(race, 0), R: oneOf(race, 1), O: thirdName(race) })[race.winner];
const leaderLost = (race) => (race.winner === "D" && race.result < 0) || (race.winner === "R" && race.result > 0);
const matchup = (race) => (race.dem || race.rep) && [0, 1].filter((k) => race.contested || [race.dem, race.rep][k]).map((k) => sideName(race, k)).join(" v. ");
const resultCell = (race) => stacked(race.contested ? leadIn(race, race.result) : "not scored", leaderLost(race) && `but ${race.winner} won`, race.provisional && "provisional");

function raceLink(race) {
  const link = html("a", { href: address.with({ race: race.id }), "data-race": race.id }, `${race.cycle} `, ...race.name.split(/(\S+)/).map((word) => (word.includes("-") ? html("span", { class: "whole" }, word) : word)));
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    address.set({ race: race.id });
  });
  return link;
}

// The first rows of a list, with how many are left out and a button for more.
function cutList(name, headers, items, cells, first = FIRST_SHOWN) {
  const holder = html("div", {});
  const show = (n) => {
    const left = items.length - n;
    const more = html("button", { type: "button", class: "button on-screen" }, left > MORE_SHOWN ? `Show ${MORE_SHOWN} more` : "Show them");
    more.addEventListener("click", () => {
      show(n + MORE_SHOWN);
      all("tbody a", holder)[n].focus();
    });
    holder.replaceChildren(region(name, headers, items.slice(0, n).map(cells)), left > 0 ? note(`${thousands(left)} more ${left > 1 ? "are" : "is"} left out. `, more) : "");
  };
  show(first);
  return holder;
}

function missesView(view, choice) {
  const rival = ({ at, days }) => blocksOf(view.rival, days).map((block) => forecastsIn(block).get(at))[0];
  const [cells] = scoresOf(view, choice);
  const chosen = blocksOf(data.name, choice.horizon).filter((block) => cells.some((cell) => cell.days_out === block.days_out)).flatMap((block) => [...forecastsIn(block).values()])
    .filter((one) => choice.cycles.includes(one.race.cycle) && (choice.office ?? one.race.officeAt) === one.race.officeAt && (!view.rival || rival(one)));
  const place = (one, words) => stacked(raceLink(one.race), words, choice.horizon === null && horizonName(one.days));
  const beside = (one, words) => stacked(words(one), view.rival && `rival: ${words(rival(one))}`);
  const leads = (one) => [beside(one, ({ margin_mean }) => leadIn(one.race, margin_mean)), resultCell(one.race)];
  const sorted = (column, size) => chosen.filter((one) => column in one).sort((a, b) => size(b[column]) - size(a[column]));
  const part = (title, words, list) => html("div", {}, html("h3", {}, title), note(words), list);

  // As in the scores, a race counts only if the rival gave that figure too, unless it never does.
  const shares = (column) => (blocksOf(view.rival, null).some((block) => block.columns[column]) ? (one) => column in rival(one) : () => true);
  const upsets = sorted("p_result", (p) => -p).filter((one) => one.upset).filter(shares("p_result"));
  const [errors, ahead] = [sorted("error", Math.abs), sorted("ahead", (points) => points)].map((list) => list.filter(shares("margin_mean")));
  const [nUpsets, unlisted] = [total(cells, "upsets"), total(cells, "n") - chosen.length];
  const beat = (name, k, list) => list.length > 0 && cutList(name, [name, "Ahead by", "Forecast", "Result"], list, (one) => [place(one, sideName(one.race, k)), fixed(Math.abs(one.ahead), 1), ...leads(one)], FIRST_SHOWN / 2);
  return [
    unlisted > 0 && note(`${thousands(unlisted)} of these ${plural(total(cells, "n"), "forecast")} are too many for this page, and are left out of its lists.`),
    total(cells, "n_brier") && part(`${plural(nUpsets, "upset")}`, `An upset is a favourite who lost. The forecast’s own odds expected ${fixed(total(cells, "expected_upsets"), 0)}.`,
      upsets.length && cutList("Upsets", ["Race and winner", "Winner’s chance", "Forecast", "Result"], upsets, (one) => [place(one, winnerName(one.race)), beside(one, ({ p_result }) => chance(p_result)), ...leads(one)], data.cycles.length === 1 && choice.horizon !== null ? upsets.length : FIRST_SHOWN)),
    errors.length && part("The largest errors", "The races whose lead was furthest from the forecast, in points.",
      cutList("Largest errors", ["Race", "Missed by", "Forecast", "Result"], errors, (one) => [place(one, matchup(one.race)), fixed(Math.abs(one.error), 1), ...leads(one)])),
    ahead.some((one) => one.ahead) && part("Who beat this forecast’s expectations", "How many points each side ran ahead of this forecast, less the forecast’s average miss in that election. This is surprise, not strength: a strong candidate whom the forecast expected to do well is not here, as they would be in a ranking against the place’s lean and the national vote.",
      html("div", {}, beat("Democratic side", 0, ahead.filter((one) => one.ahead > 0)), beat("Republican side", 1, ahead.filter((one) => one.ahead < 0).reverse()))),
  ].filter(Boolean);
}

function foundView(text) {
  if (!text.trim()) return [];
  const ids = findRaces(text);
  const found = data.races.filter(({ id }) => ids.has(id)).sort((a, b) => b.cycle - a.cycle);
  if (!found.length) return [html("p", {}, "No race matches.")];
  return [note(`${plural(found.length, "race")} found.`), cutList("Races found", ["Race", "Result"], found, (race) => [stacked(raceLink(race), matchup(race)), resultCell(race)])];
}

function raceView(race) {
  const at = data.races.indexOf(race);
  const made = data.blocks.map((block) => ({ block, ...forecastsIn(block).get(at) })).filter((one) => one.race);
  const isOwn = ({ block }) => block.forecaster === data.name;
  made.sort((a, b) => b.days - a.days || isOwn(b) - isOwn(a));
  const range = (one) => "margin_p10" in one && `${leadIn(race, one.margin_p10)} to ${leadIn(race, one.margin_p90)}`;
  const day = (one, k) => one.days !== made[k - 1]?.days && html("strong", {}, horizonName(one.days));
  const rows = made.map((one, k) => [day(one, k), asHeading(one.block.label), chance(one.p_side), stacked(leadIn(race, one.margin_mean), range(one))]);
  const own = made.filter((one) => isOwn(one) && "margin_mean" in one);
  const result = race.result === null ? "" : ` The ${leaderLost(race) ? "lead on election day" : "result"} was ${leadIn(race, race.result)}.`;
  return [
    html("h2", { id: "race-name" }, `${race.cycle} ${race.name}`),
    matchup(race) && note(matchup(race)),
    html("p", {}, html("strong", {}, race.winner ? `${winnerName(race)} won.` : "No winner is declared."), result, race.provisional && " That is provisional."),
    own.length && raceFigure(race, own, made.filter((one) => !isOwn(one) && "margin_mean" in one)),
    !race.contested && note("It was uncontested, or fought within one party, and so is not scored."),
    race.contested && !rows.length && note("It has no scored forecast on this page."),
    rows.length && region("Its forecasts", ["Horizon", "Forecaster", race.tags[0] === "D" ? "Democrat’s chance" : "Independent’s chance", "Lead and 80% range"], rows),
  ];
}

function raceFigure(race, own, others) {
  const dots = (list, more) => ({
    kind: "dots", x: list.map((one) => one.margin_mean), y: list.map((one) => horizonName(one.days)),
    tips: list.map((one) => `${asHeading(one.block.label)}, ${horizonName(one.days)}\n${leadIn(race, one.margin_mean)}`), ...more,
  });
  const marks = [
    dots(own, { low: own.map((one) => one.margin_p10), high: own.map((one) => one.margin_p90), name: asHeading(data.label), size: 4.5 }),
    others.length && dots(others, { name: data.tournament ? "Other models" : "Rivals", colour: COLOURS[1] }),
    race.result !== null && { kind: "rule", x: [race.result], name: "Result", dashed: true },
  ];
  return figure("The forecast lead, beside the result", "A line is the 80% range.", { x: { format: "margin", tags: race.tags }, y: { format: "names" }, marks: marks.filter(Boolean) });
}
