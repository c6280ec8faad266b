// Every race of an office at a glance. A map is built once and repainted, so that it keeps the keyboard's focus.
const isCertain = (race, view) => race.certain || view.picks.has(race.id);
const lean = (race, view) => view.races.get(race.id).DEM - view.races.get(race.id).REP || 0;
const safestDemocraticFirst = (view) => (a, b) => lean(b, view) - lean(a, view) || (b.margin?.[1] ?? 0) - (a.margin?.[1] ?? 0);

// The race's place in data.classes, as in reports/layouts.py.
function classOf(chances) {
  const grade = (p) => data.grades.filter((least) => Math.round(100 * p) / 100 >= least).length;
  if (!Number.isFinite(chances.DEM)) return "blank";
  return grade(chances.OTHER) ? 7 : 3 - grade(chances.DEM) + grade(chances.REP);
}

function describe(race, view) {
  const chances = view.races.get(race.id);
  const ahead = favourite(chances);
  const votes = race.college || race.seats > 1 ? `, ${race.seats} ${race.college ? "electoral vote" : "seat"}${race.seats > 1 ? "s" : ""}` : "";
  if (!Number.isFinite(chances.DEM)) return `${race.name}: no forecast`;
  return `${race.name}${votes}: ${race.outcomes[ahead]} ${chance(chances[ahead], isCertain(race, view))}${view.picks.has(race.id) ? ", your pick" : view.picks.size ? `, with your picks (real odds ${chance(race.chances[ahead], race.certain)})` : ""}`;
}

function paintMark(mark, view) {
  const race = races.get(mark.dataset.to);
  mark.dataset.class = classOf(view.races.get(race.id));
  mark.classList.toggle("picked", view.picks.has(race.id));
  mark.title = describe(race, view);
  mark.setAttribute("aria-label", mark.title);
}

function tileMap(office) {
  const tiles = office.tiles.map(([x, y, text, id]) => {
    const style = `grid-area: ${y + 1} / ${x + 1}`;
    const name = html("b", text.length > 3 ? { class: "long" } : {}, text);
    return id ? link(races.get(id), { class: "mark", style }, name, html("span", {})) : html("span", { class: "idle", style, "aria-hidden": true }, text);
  });
  return html("div", { class: "tiles" }, ...tiles);
}

// Each place's districts together and in order, with their numbers. On a wide screen the states are roughly where they lie.
// A phone has no room for that at a size that a thumb can press, so there a map of the states leads to a list of them.
function districtMap({ districts }) {
  const blocks = districts.map(({ name, code, seats, spot }) => {
    const [x, , top, across] = spot ?? [];
    const style = spot ? `--area: ${top + 1} / ${x + 1} / span ${1 + Math.ceil(seats.length / across)}; --across: ${across}` : "";
    return html("div", { style, "data-place": code }, html("b", {}, html("span", {}, name), spot && html("abbr", { title: name }, code)), html("div", {}, ...seats.map(([text, id]) => link(races.get(id), { class: "mark" }, text))));
  });
  if (!districts[0]?.spot) return html("div", { class: "seats" }, ...blocks);
  const shortcuts = districts.map(({ name, code, spot: [x, y] }, k) => {
    const button = html("button", { type: "button", tabindex: -1, style: `grid-area: ${y + 1} / ${x + 1}`, "aria-label": `${code}, ${name}`, "data-place": code }, html("b", {}, code), html("span", {}));
    button.addEventListener("click", () => {
      blocks[k].scrollIntoView({ block: "center" });
      blocks[k].querySelector(".mark").focus({ preventScroll: true });
    });
    return button;
  });
  const columns = sum([...new Map(districts.map(({ spot: [x, , , across] }) => [x, across])).values()]);
  return html("div", { class: "country", style: `--columns: ${columns}` },
    html("div", { class: "shortcuts" }, note("Press a state to go to its districts."), html("div", { class: "tiles" }, ...shortcuts)),
    html("div", { class: "seats" }, ...blocks));
}

// A state's shortcut is striped as its districts are coloured.
function paintShortcuts(holder) {
  for (const button of all(".shortcuts button", holder)) {
    const classes = all(`div[data-place=${button.dataset.place}] .mark`, holder).map((mark) => mark.dataset.class).sort();
    button.lastChild.replaceChildren(...classes.map((k) => html("span", { "data-class": k })));
  }
}

// A map is one stop for the Tab key. The arrows then move to the nearest mark in their direction.
function walkByArrows(map) {
  const marks = all(".mark", map);
  marks.forEach((mark, k) => (mark.tabIndex = k ? -1 : 0));
  map.addEventListener("keydown", (event) => {
    const [right, down] = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] }[event.key] ?? [];
    if (right === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const from = event.target.getBoundingClientRect();
    const ahead = marks.map((mark) => {
      const to = mark.getBoundingClientRect();
      const [x, y] = [to.left - from.left, to.top - from.top];
      return { mark, along: x * right + y * down, aside: Math.abs(x * down + y * right) };
    }).filter(({ along }) => along > 1);
    const next = ahead.sort((a, b) => a.along + 3 * a.aside - b.along - 3 * b.aside)[0]?.mark;
    if (!next) return;
    for (const mark of marks) mark.tabIndex = mark === next ? 0 : -1;
    next.focus();
  });
}

function drawMap(holder, office, view) {
  if (!holder.firstChild) {
    holder.append(office.tiles ? tileMap(office) : districtMap(office), html("ul", { class: "key", "aria-label": "Key" }));
    walkByArrows(holder.firstChild);
  }
  const marks = all(".mark", holder);
  const counts = new Map();
  for (const mark of marks) {
    paintMark(mark, view);
    const race = races.get(mark.dataset.to);
    const chances = view.races.get(race.id);
    const ahead = favourite(chances);
    if (office.tiles) mark.lastChild.textContent = race.college ? race.seats : Number.isFinite(chances.DEM) ? initial(race, ahead) + chance(chances[ahead], isCertain(race, view)).replace("%", "") : "–";
    counts.set(mark.dataset.class, (counts.get(mark.dataset.class) ?? 0) + race.seats);
  }
  paintShortcuts(holder);
  const entries = [...data.classes.entries(), ["blank", "No forecast"]].filter(([k]) => k < 7 || counts.has(String(k)));
  holder.lastChild.replaceChildren(...entries.map(([k, name]) => html("li", {}, html("i", { "data-class": k }), `${name} `, html("b", {}, String(counts.get(String(k)) ?? 0)))));
}

// The states from the Democrats' safest to the Republicans', each as wide as its electoral votes, then those near the line.
function drawPath(holder, office, view) {
  const NEAR = 5;
  const states = data.races.filter((race) => race.office === office.key && race.seats).sort(safestDemocraticFirst(view));
  let total = 0;
  const running = states.map((race) => (total += race.seats));
  const decider = running.findIndex((votes) => votes >= office.needed.DEM);
  const strip = html("div", { class: "path" }, ...states.map((race) => link(race, { class: "mark", style: `flex-grow: ${race.seats}` })));
  const first = Math.max(decider - NEAR, 0);
  const rows = states.slice(first, decider + NEAR + 1).map((race, k) => {
    const chances = view.races.get(race.id);
    const name = link(race, {}, html("i", { "data-class": classOf(chances) }), race.seat);
    return [name, String(race.seats), chance(chances.DEM, isCertain(race, view)), String(running[first + k]), String(total - running[first + k] + race.seats)];
  });
  const near = table(["State", "Votes", "Dem. chance", "Dem. total", "Rep. total"], rows, { class: "linked tight" });
  near.tBodies[0].rows[decider - first].className = "decider";
  const rest = note(`The table leaves out ${first} that are safer for the Democrats, and ${states.length - first - rows.length} for the Republicans.`);
  holder.replaceChildren(html("p", { class: "goal" }, `${office.needed.DEM} to win`), strip, near, rest);
  for (const mark of strip.children) paintMark(mark, view);
  walkByArrows(strip);
}
