// One race: its forecast in a sentence, its charts, and where the forecast comes from.
const SHOWN_POLLS = 8;
const section = (title, note, ...content) => html("div", {}, html("h4", {}, title), html("p", { class: "note" }, note), ...content);
const sideColour = (race, x) => (x === 0 ? "var(--grey)" : { D: "var(--dem)", R: "var(--rep)" }[race.tags[+(x < 0)]] ?? "var(--other)");

function raceSentence(race, view) {
  const chances = view.races.get(race.id);
  const ahead = favourite(chances);
  const asOf = `As of ${data.as_of}`;
  if (race.chances.DEM === null) return `${asOf}, this race has no polls, and this model has no forecast without them.`;
  if (!race.margin) return `${asOf}, the seat is sure to go to ${race.outcomes[favourite(race.chances)]}: the parties do not contest it.`;
  const [low, mean, high] = race.margin.map((x) => lead(x, race.tags));
  const odds = view.n ? `the chance that ${race.outcomes[ahead]} wins is ${chance(chances[ahead], isCertain(race, view))}` : "no simulation has this outcome";
  const given = view.picks.size ? " and with your picks" : "";
  const margin = `${given ? "Without your picks, the" : "The"} expected lead is ${mean}, with an 80% range of ${low} to ${high}.`;
  return `${asOf}${given}, ${odds}. ${margin}`;
}

function pollChart(race, { band, polls }) {
  const recent = polls.filter(([, end]) => Date.parse(end) >= days[0]);
  const values = [...band.flat().filter((v) => v !== null), ...recent.map((poll) => poll[2])];
  const [low, high] = [Math.min(...values) - 1.5, Math.max(...values) + 1.5];
  const [x, y] = [scale(days[0], days.at(-1), LEFT, RIGHT), scale(low, high, BOTTOM, TOP - 12)];
  const [lower, mean, upper] = band.map((path) => path.flatMap((v, k) => (v === null ? [] : `${x(days[k])},${y(v)}`)));
  const note = "Dots are polls. The line is the forecast as it stood on each date, inside its 80% range.";
  return section("Polls and the forecast", note, plot(note, [
    svg("polygon", { points: [...lower, ...upper.reverse()].join(" "), fill: "var(--grey)", opacity: 0.18 }),
    ...ticks(low, high).flatMap((v) => [rule(LEFT, y(v), RIGHT, y(v), v === 0), label(LEFT - 6, y(v) + 4, lead(v, race.tags, 0), "end")]),
    ...recent.map(([name, end, v]) => svg("circle", { cx: x(Date.parse(end)), cy: y(v), r: 3, fill: sideColour(race, v), opacity: 0.6 }, svg("title", {}, `${name}, ${end}: ${lead(v, race.tags)}`))),
    line(mean, "var(--ink)"),
    ...monthLabels(x),
  ]));
}

function distribution(race, { mean, sd }) {
  const [standard, density] = data.curve;
  const margins = standard.map((z) => mean + sd * z);
  const [x, y] = [scale(margins[0], margins.at(-1), 20, RIGHT - 8), scale(0, Math.max(...density), BOTTOM, TOP - 12)];
  const halves = [1, -1].map((side) => {
    const edge = (v) => x(side * Math.max(side * v, 0));
    const outline = margins.map((v, k) => `${edge(v)},${y(density[k])}`);
    return svg("polygon", { points: [`${edge(margins[0])},${BOTTOM}`, ...outline, `${edge(margins.at(-1))},${BOTTOM}`].join(" "), fill: sideColour(race, side), opacity: 0.8 });
  });
  const axis = ticks(Math.max(margins[0], -100), Math.min(margins.at(-1), 100)).flatMap((v) => [rule(x(v), TOP - 12, x(v), BOTTOM + 4, v === 0), label(x(v), HEIGHT - 6, lead(v, race.tags, 0))]);
  const note = `Taller outcomes are likelier.${race.runoff ? " A close result goes to a runoff, which the chance of winning allows for." : ""}`;
  return section("How it could turn out", note, plot(note, [...axis, ...halves]));
}

function pollTable(race, { polls, n_polls }) {
  const thisYear = (end) => end.slice(0, 4) === data.dates.at(-1).slice(0, 4);
  const ended = (end) => dateWords(end, { month: "short", [thisYear(end) ? "day" : "year"]: "numeric" });
  const rows = polls.map(([name, end, v, adjusted, weight]) => [name, ended(end), lead(v, race.tags), lead(adjusted, race.tags), percent(weight, 1)]);
  const list = (part) => table(["Pollster", "Ended", "Poll", "Adjusted", "Weight"], part, { class: "polls" });
  const more = `${rows.length - SHOWN_POLLS} more of its ${n_polls} polls`;
  const rest = rows.length > SHOWN_POLLS && html("details", {}, html("summary", {}, more), list(rows.slice(SHOWN_POLLS)));
  const negative = polls.some((poll) => poll[4] < 0) ? " An old poll’s weight can be below zero: it then mostly shows how its pollster leans." : "";
  const note = `Adjusted for the pollster’s record, who paid and who was asked. (D) or (R) marks a party’s own poll.${negative}`;
  return section("Its polls, by weight", note, list(rows.slice(0, SHOWN_POLLS)), rest);
}

function explanation(race, detail) {
  const points = (x) => lead(x, race.tags).replace("Even", "0.0");
  const source = (id) => (races.has(id) ? link(races.get(id), {}, races.get(id).name) : id);
  const parts = detail.parts.map(([name, says, weight, adds]) => [name, lead(says, race.tags), percent(weight), points(adds)]);
  const total = ["Expected lead", "", "", lead(detail.mean, race.tags)];
  const steps = detail.steps.length > 1 && html("p", {}, `The chance for ${race.outcomes[race.sides[0]]} is ${detail.steps.map(([words, p]) => `${chance(p)} ${words}`).join(", ")}.`);
  return [
    pollChart(race, detail),
    distribution(race, detail),
    section("Where the lead comes from", "Each part adds what it says, times its weight. Figures are rounded.", table(["Part", "Says", "Weight", "Adds"], [...parts, total], { class: "summed" }), steps, html("p", {}, detail.flip)),
    detail.polls.length && pollTable(race, detail),
    detail.fundamentals.length && section("The fundamentals", `What is known without its polls. It counts as much as ${detail.weight} polls of 600 voters.`, table(["Factor", "Adds"], detail.fundamentals.map(([name, x]) => [name, points(x)]))),
    detail.borrowed.length && section("What other races suggest", "Where polls elsewhere beat expectations, they hint that this race will too.", table(["Source", "Adds"], detail.borrowed.map(([id, x]) => [source(id), points(x)]))),
    section("Why it is uncertain", "Each cause’s share of the uncertainty.", table(["Cause", "Share"], detail.uncertainty.map(([name, share]) => [name, percent(share)]))),
  ];
}

function raceDetail(race) {
  const choices = race.choices.map((caucus) => html("button", { type: "button", class: "choice", "data-race": race.id, "data-pick": caucus }, race.outcomes[caucus]));
  return [
    html("h3", {}, race.name),
    html("p", { class: "sentence" }),
    ...race.warnings.map((warning) => html("p", { class: "warning" }, warning)),
    choices.length && html("p", { class: "controls choices" }, "What if the winner is", ...choices),
    race.detail && data.given && html("p", { class: "note" }, "What follows is the forecast before any winner was given."),
    race.detail && html("div", { class: "grid" }, ...explanation(race, race.detail)),
  ];
}
