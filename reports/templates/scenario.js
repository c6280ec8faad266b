// The address holds all that a reader has chosen, as in #2022-house-NY-17&2022-senate-PA=DEM&q=ny: the open race, the picks,
// then the list's search, office and order. Every action changes the address and the page follows it.
const LISTING = ["q", "office", "sort"];
const tray = document.getElementById("scenario");
const pageTitle = document.title;
let view = null;
let place = "";

function readAddress() {
  const parts = [...address.read()].filter(([name]) => !LISTING.includes(name));
  const spelled = (id) => (races.has(id) ? id : data.races.find((race) => race.id.toLowerCase() === id.toLowerCase())?.id ?? id);
  const asked = parts.filter(([, winner]) => winner).map(([id, winner]) => [spelled(id), winner.toUpperCase()]);
  const possible = asked.filter(([id, winner]) => races.get(id)?.choices.includes(winner));
  return { at: spelled(parts.find(([, winner]) => !winner)?.[0] ?? ""), picks: new Map(possible), ignored: asked.length - possible.length };
}

const listing = () => [...address.read()].filter(([name, value]) => LISTING.includes(name) && value);
const go = (at, picks) => address.go(address.of([[at], ...picks, ...listing()]));

function pick(id, winner) {
  const picks = new Map(view.picks);
  if (winner && picks.get(id) !== winner) picks.set(id, winner);
  else picks.delete(id);
  go(place, picks);
}

function drawTray(ignored) {
  tray.hidden = !view.picks.size && !ignored;
  const picked = [...view.picks].map(([id, winner]) => [races.get(id), winner]);
  const chips = picked.map(([race, winner]) => {
    const words = `${race.name}: ${initial(race, winner)}`;
    return html("button", { type: "button", class: `chip ${winner.toLowerCase()}`, "data-drop": race.id, "aria-label": `Remove ${words}` }, `${words} ×`);
  });
  tray.querySelector(".chips").replaceChildren(...chips);
  document.getElementById("supposed").textContent = new Intl.ListFormat("en").format(picked.map(([race, winner]) => `${race.outcomes[winner]} wins ${race.name}`));
  const few = `That is too few to rely on: a chance may be off by ${Math.round(100 / Math.sqrt(view.n))} points. Remove a pick.`;
  const warnings = [
    !view.n ? "These picks are too unlikely together. Remove one." : view.n < data.enough_draws && few,
    ignored && `The link has ${ignored === 1 ? "a pick" : `${ignored} picks`} that this forecast cannot use.`,
  ].filter(Boolean);
  const remaining = `${thousands(view.n)} of ${thousands(packed.n)} simulations match your picks.`;
  for (const line of all(".remaining")) line.replaceChildren(remaining, ...warnings.flatMap((warning) => [" ", html("strong", { class: "warning" }, warning)]));
}

function follow() {
  const { at, picks, ignored } = readAddress();
  place = at;
  if (!view || address.of([...picks]) !== address.of([...view.picks])) {
    drawCharts((view = outlook(picks)));
    writeChances(view);
  }
  document.body.classList.toggle("what-if", picks.size > 0);
  openRace(at);
  sortRows(view);
  filterRows();
  spanColumns(false);
  if (opened) opened.detail.querySelector(".sentence").textContent = raceSentence(races.get(at), view);
  drawTray(ignored);
  for (const button of all("[data-pick]")) button.setAttribute("aria-pressed", picks.get(button.dataset.race ?? button.closest("tr").id) === button.dataset.pick);
  for (const anchor of all("a[data-to]")) {
    const to = address.of([[anchor.dataset.to], ...picks]);
    if (anchor.getAttribute("href") !== to) anchor.setAttribute("href", to);
  }
  document.title = [picks.size && "Your scenario", opened && races.get(at).name, pageTitle].filter(Boolean).join(": ");
}

function reveal() {
  if (opened) return revealRace();
  const heading = place && document.getElementById(place);
  if (!heading) return;
  heading.scrollIntoView();
  heading.focus({ preventScroll: true });
}

// What opens, closes or moves above an element must not take it from under the reader's finger.
function holdingStill(element, change) {
  const top = element.getBoundingClientRect().top;
  change();
  if (!element.offsetParent) return;
  scrollBy(0, element.getBoundingClientRect().top - top);
  element.focus({ preventScroll: true });
}

function followLink(anchor) {
  const id = anchor.dataset.to;
  if (anchor.matches(".mark") && document.body.classList.contains("picking")) {
    const { choices } = races.get(id);
    return holdingStill(anchor, () => pick(id, choices[choices.indexOf(view.picks.get(id)) + 1]));
  }
  if (anchor.closest("tr.race")) return holdingStill(anchor, () => go(id === place ? "" : id, view.picks));
  go(id, view.picks);
  reveal();
}

function closeRace() {
  const anchor = opened.row.querySelector("a");
  go("", view.picks);
  anchor.focus();
}

function chooseMode(mode) {
  document.body.classList.toggle("picking", mode === "pick");
  for (const button of all("[data-mode]")) button.setAttribute("aria-pressed", button.dataset.mode === mode);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const anchor = event.target.closest("a") ?? event.target.closest("tr.race, .linked > tbody > tr")?.querySelector("a");
  if (button?.dataset.pick) holdingStill(button, () => pick(button.dataset.race ?? button.closest("tr").id, button.dataset.pick));
  else if (button?.dataset.mode) chooseMode(button.dataset.mode);
  else if (button?.dataset.drop) {
    pick(button.dataset.drop);
    document.getElementById("clear").focus();
  } else if (button?.matches(".clear")) go(place, new Map());
  else if (button?.matches(".close")) closeRace();
  else if (anchor?.dataset.to && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    followLink(anchor);
  }
});

// An address that the page has seen is Back or Forward, and the browser returns to where the reader was.
function arrive() {
  if (history.state) return;
  if (place) reveal();
  else if (address.get("q")) document.getElementById("every-race").scrollIntoView();
  history.replaceState({}, "");
}
tray.querySelector(".picks").prepend(copyLinkButton());
address.bind(search, "q");
address.bind(officeChoice, "office");
address.follow(follow);
addEventListener("popstate", arrive);
arrive();
