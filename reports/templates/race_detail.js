// One race: its forecast in a sentence, its charts, and where the forecast comes from.
const SHOWN_POLLS = 8;
const section = (title, words, ...content) => html("div", {}, html("h4", {}, title), note(words), ...content);
const charted = (form, values, more) => section(form.title, form.caption + more, chart(filled(form, values)));
const capital = (text) => text[0].toUpperCase() + text.slice(1);

function raceSentence(race, view) {
  const chances = view.races.get(race.id);
  const ahead = favourite(chances);
  const asOf = `As of ${data.as_of}`;
  if (race.chances.DEM === null) return `${asOf}, this race has no polls, and this model has no forecast without them.`;
  if (!race.margin) return `${asOf}, the seat is sure to go to ${race.outcomes[favourite(race.chances)]}: the parties do not contest it.`;
  const [low, mean, high] = race.margin.map((x) => lead(x, race.tags));
  const odds = view.n ? `the chance that ${race.outcomes[ahead]} wins is ${chance(chances[ahead], isCertain(race, view))}` : "no simulation has this outcome";
  const given = view.picks.size ? " and with your picks" : "";
  const real = `Without your picks, that chance is ${chance(race.chances[ahead], race.certain)} and the`;
  const margin = `${given ? real : "The"} expected lead${race.summed ? ", as a party sum," : ""} is ${mean}, with an 80% range of ${low} to ${high}.`;
  return `${asOf}${given}, ${odds}. ${margin}`;
}

function pollChart(race, { band, polls, colours }) {
  // A thinly polled race goes further back, to show some polls.
  const newest = polls.map(([, end]) => Date.parse(end)).sort((a, b) => b - a).slice(0, SHOWN_POLLS);
  const start = Math.min(Date.parse(data.dates[0]), ...newest);
  const recent = polls.filter(([, end]) => Date.parse(end) >= start);
  const [low, mean, high] = band;
  const dots = (side) => {
    const own = recent.filter(([, , margin]) => +(margin < 0) === side);
    const tips = own.map(([name, end, margin]) => `${name}\n${longDate(end)}: ${lead(margin, race.tags)}`);
    return { days: own.map(([, end]) => end), margins: own.map(([, , margin]) => margin), tips, colour: colours[side] };
  };
  const tips = data.dates.map((day, k) => `Forecast on ${longDate(day)}\n${lead(mean[k], race.tags)} (${lead(low[k], race.tags)} to ${lead(high[k], race.tags)})`);
  const line = { days: data.dates, low, mean, high };
  const today = Object.fromEntries(Object.entries(line).map(([name, column]) => [name, column.slice(-1)]));
  const older = polls.length - recent.length;
  return charted(data.forms.polls, { ...line, today, tips, tags: race.tags, dem: dots(0), rep: dots(1) }, older ? ` It leaves out ${plural(older, "older poll")}.` : "");
}

function distribution(race, { mean, sd, colours }) {
  const margins = data.curve[0].map((z) => mean + sd * z);
  const density = data.curve[1].map((height) => height / sd);
  const [dem, rep] = [Math.max, Math.min].map((toward, side) => ({ margins: margins.map((margin) => toward(margin, 0)), colour: colours[side] }));
  const tips = margins.map((margin, k) => `Within half a point of ${lead(margin, race.tags)}: ${percent(density[k], 1)}`);
  const frame = { extent: [Math.max(margins[0], -100), Math.min(margins.at(-1), 100)], heights: [0, 1.05 * Math.max(...density)] };
  return charted(data.forms.outcomes, { ...frame, margins, density, tips, tags: race.tags, dem, rep }, race.runoff ? " A close result goes to a runoff, which the chance of winning allows for." : "");
}

function pollTable(race, { polls }) {
  const thisYear = (end) => end.slice(0, 4) === data.dates.at(-1).slice(0, 4);
  const ended = (end) => dateWords(end, { month: "short", [thisYear(end) ? "day" : "year"]: "numeric" });
  const rows = polls.map(([name, end, v, adjusted, weight, downweighted]) => [name + (downweighted ? " †" : ""), ended(end), lead(v, race.tags), lead(adjusted, race.tags), percent(weight, 1)]);
  const list = (part) => table(["Pollster", "Ended", "Poll", "Adjusted", "Weight"], part, { class: "polls" });
  const more = `${rows.length - SHOWN_POLLS} more of its ${race.n_polls} polls`;
  const rest = rows.length > SHOWN_POLLS && html("details", {}, html("summary", {}, more), list(rows.slice(SHOWN_POLLS)));
  const notes = [
    "Each is adjusted for its pollster’s record, who paid and who was asked.",
    race.n_polls > polls.length && `The ${thousands(race.n_polls - polls.length)} with the least weight are left out.`,
    polls.some(([name]) => /\([DR]\)$/.test(name)) && "(D) or (R) marks a party’s own poll.",
    polls.some((poll) => poll[5]) && "† marks one that is down-weighted because it is far from the rest.",
    polls.some((poll) => poll[4] < 0) && "A weight below zero means that the poll mostly shows how its pollster leans.",
  ];
  return section("Its polls, by weight", notes.filter(Boolean).join(" "), list(rows.slice(0, SHOWN_POLLS)), rest);
}

function whatWouldFlipIt(race, { mean, flips }) {
  if (Math.abs(mean) < 0.05) return "It is a tie already.";
  const ways = ["its own polls", "every poll of the election"].flatMap((polls, k) => (flips[k] !== null && Math.abs(flips[k]) < 100 ? `${Math.abs(flips[k]).toFixed(1)} points in ${polls}` : []));
  return ways.length ? `It would be a tie after a shift toward ${race.outcomes[race.sides[+(mean > 0)]]} of ${ways.join(", or ")}.` : "";
}

// The odds are those of the side that leads, as each part is added to those above it.
function partsTable(race, { parts: [polls, fundamentals, borrowed], steps, mean }, points) {
  const side = +(mean < 0);
  const odds = (p) => (p === null ? "" : chance(side ? 1 - p : p));
  const row = (name, [says, weight, adds], p) => [name, lead(says, race.tags), percent(weight), points(adds), odds(p)];
  const rows = [
    fundamentals[0] !== null && row("Fundamentals", fundamentals, steps[0]),
    polls[0] !== null && row("Its polls", polls, steps[1]),
    row("Other races", borrowed, steps[2]),
    ["Expected lead", "", "", lead(mean, race.tags), data.given ? odds(steps[3]) : chance(race.chances[race.sides[side]])],
  ].filter(Boolean);
  const last = rows.at(-1)[4] === rows.at(-2)[4] ? "" : " The last also allows for a runoff or a third candidate.";
  const words = `Each part adds what it says times its weight, rounded. “Chance” is that of ${race.outcomes[race.sides[side]]}, from that part and those above it.${last}`;
  return [words, table(["Part", "Says", "Weight", "Adds", "Chance"], rows, { class: "summed" })];
}

function explanation(race, detail) {
  const points = (x) => lead(x, race.tags).replace("Even", "0.0");
  const worth = detail.weight === null ? "" : ` It counts as much as ${detail.weight.toFixed(2)} polls of 600 voters.`;
  return [
    pollChart(race, detail),
    distribution(race, detail),
    section("Where the lead comes from", ...partsTable(race, detail, points), html("p", {}, whatWouldFlipIt(race, detail))),
    detail.polls.length && pollTable(race, detail),
    detail.fundamentals.length && section("The fundamentals", `What is known without its polls.${worth}`, table(["Factor", "Adds"], detail.fundamentals.map(([name, x]) => [capital(name), points(x)]))),
    detail.borrowed.length && section("What other races suggest", "Races share their surprises, and polls share their errors.", table(["Source", "Adds"], detail.borrowed.map(([k, x]) => [data.borrowing[k], points(x)]))),
    section("Why it is uncertain", "Each cause’s share of the uncertainty.", table(["Cause", "Share"], detail.uncertainty.map(([name, share]) => [name, percent(share)]))),
  ];
}

const raceWords = (race) => [
  html("p", { class: "sentence" }),
  race.detail && html("p", { class: "why" }, data.given ? "Before any result was known or given: " : "", !data.given && html("span", { class: "with-picks" }, "Without your picks: "), race.detail.why),
  ...race.warnings.map((warning) => html("p", { class: "warning" }, warning)),
];

function raceDetail(race) {
  const choices = race.choices.map((caucus) => html("button", { type: "button", class: "choice", "data-race": race.id, "data-pick": caucus }, race.outcomes[caucus]));
  const close = (name = "") => html("button", { type: "button", class: "button close" }, `Close${name}`);
  const parts = race.detail && html("div", { class: "grid" }, ...explanation(race, race.detail));
  // On paper the parts may run on to another page, so each carries the race's name.
  if (parts) for (const heading of all("h4", parts)) heading.prepend(html("span", { class: "on-paper" }, `${race.name}: `));
  return [
    html("div", { class: "heading" }, html("h3", {}, race.name), html("p", { class: "controls" }, copyLinkButton(), close())),
    ...raceWords(race),
    choices.length && html("p", { class: "controls choices" }, "What if the winner is", ...choices),
    race.detail && html("p", { class: "note with-picks" }, "What follows is the forecast without your picks."),
    race.detail && data.given && note("What follows is the forecast before any result was known or given."),
    parts,
    parts && html("p", { class: "controls" }, close(` ${race.name}`)),
  ];
}
