// One of the forecast page's charts on its own. It has no draws, so it shows the forecast's own figures.
const view = {
  n: Infinity,
  picks: new Map(),
  races: new Map(data.races.map((race) => [race.id, race.chances])),
  chambers: new Map(data.offices.map(({ key }) => [key, { ...data.chamber, tipping: data.tipping?.map(([id, p]) => [races.get(id), p]) }])),
  combinations: data.combinations,
};
const [holder, told] = [document.querySelector("[data-chart]"), document.getElementById("told")];

// A story has room for the reasons and the polls. The rest is folded away.
function drawRace() {
  const [race] = data.races;
  const [polls, ...rest] = race.detail ? explanation(race, race.detail) : [];
  fill(holder, {}, [...raceWords(race), polls, polls && html("details", {}, html("summary", {}, "The figures behind it"), html("div", { class: "grid" }, ...rest))]);
  holder.querySelector(".sentence").textContent = raceSentence(race, view);
  for (const heading of all("h4", holder)) heading.setAttribute("aria-level", 2);
}

function tell(event) {
  const race = races.get(event.target.closest("a")?.dataset.to);
  if (!race) return;
  event.preventDefault();
  if (told) told.textContent = `${race.name}. ${raceSentence(race, view)}`;
}

if (holder.dataset.chart === "race") drawRace();
else DRAWERS[holder.dataset.chart](holder, data.offices[0], view);
for (const type of ["click", "focusin", "mouseover"]) holder.addEventListener(type, tell);
