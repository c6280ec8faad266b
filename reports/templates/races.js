// The forecast's data, and what its scripts all ask of it.
const data = JSON.parse(document.getElementById("data").textContent);
const races = new Map(data.races.map((race) => [race.id, race]));
const CAUCUSES = ["DEM", "REP", "OTHER"];
const INITIALS = { DEM: "D", REP: "R", OTHER: "I" };

const link = (race, attributes, ...children) => html("a", { href: `#${encodeURIComponent(race.id)}`, "data-to": race.id, ...attributes }, ...children);
const initial = (race, caucus) => race.tags[race.sides.indexOf(caucus)] ?? INITIALS[caucus];
const favourite = (chances) => CAUCUSES.reduce((best, caucus) => (chances[caucus] > chances[best] ? caucus : best));
