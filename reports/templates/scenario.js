// The address holds all that a reader has chosen, as in #2022-house-NY-17&2022-senate-PA=DEM: the open race, then the picks.
// Every action changes the address and the page follows it, so that links, Back and Forward all work.
const tray = document.getElementById("scenario");
let view = null;
let place = "";

function readAddress() {
  const parts = [...new URLSearchParams(location.hash.slice(1))];
  const spelled = (id) => (races.has(id) ? id : data.races.find((race) => race.id.toLowerCase() === id.toLowerCase())?.id ?? id);
  const asked = parts.filter(([, winner]) => winner).map(([id, winner]) => [spelled(id), winner.toUpperCase()]);
  const possible = asked.filter(([id, winner]) => races.get(id)?.choices.includes(winner));
  return { at: spelled(parts.find(([, winner]) => !winner)?.[0] ?? ""), picks: new Map(possible), ignored: asked.length - possible.length };
}

const addressOf = (at, picks) => `#${[encodeURIComponent(at), ...[...picks].map(([id, winner]) => `${encodeURIComponent(id)}=${winner}`)].filter(Boolean).join("&")}`;

function go(at, picks) {
  if (addressOf(at, picks) !== (location.hash || "#")) history.pushState({}, "", addressOf(at, picks));
  follow();
}

function pick(id, winner) {
  const picks = new Map(view.picks);
  if (winner && picks.get(id) !== winner) picks.set(id, winner);
  else picks.delete(id);
  go(place, picks);
}

function drawTray(ignored) {
  tray.hidden = !view.picks.size && !ignored;
  const chips = [...view.picks].map(([id, winner]) => {
    const words = `${races.get(id).name}: ${initial(races.get(id), winner)}`;
    return html("button", { type: "button", class: `chip ${winner.toLowerCase()}`, "data-drop": id, "aria-label": `Remove ${words}` }, `${words} ×`);
  });
  tray.querySelector(".chips").replaceChildren(...chips);
  const few = `That is too few to trust: a chance may be off by ${Math.round(100 / Math.sqrt(view.n))} points. Remove a pick.`;
  const warnings = [
    !view.n ? "These picks are too unlikely together. Remove one." : view.n < data.trusted_draws && few,
    ignored && `The link has ${ignored === 1 ? "a pick" : `${ignored} picks`} that this forecast cannot use.`,
  ].filter(Boolean);
  const remaining = `${thousands(view.n)} of ${thousands(packed.n)} simulations match your picks.`;
  document.getElementById("remaining").replaceChildren(remaining, ...warnings.flatMap((warning) => [" ", html("strong", { class: "warning" }, warning)]));
}

function follow() {
  const { at, picks, ignored } = readAddress();
  place = at;
  if (!view || addressOf("", picks) !== addressOf("", view.picks)) drawCharts((view = outlook(picks)));
  document.body.classList.toggle("what-if", picks.size > 0);
  openRace(at);
  spanColumns(false);
  writeChances(view);
  drawTray(ignored);
  for (const button of all("[data-pick]")) button.setAttribute("aria-pressed", picks.get(button.dataset.race ?? button.closest("tr").id) === button.dataset.pick);
  for (const anchor of all("a[data-to]")) anchor.setAttribute("href", addressOf(anchor.dataset.to, picks));
  document.title = opened ? `${races.get(at).name}: ${pageTitle}` : pageTitle;
}

function reveal() {
  if (opened) return revealRace();
  const heading = place && document.getElementById(place);
  if (!heading) return;
  heading.scrollIntoView();
  heading.focus({ preventScroll: true });
}

function followLink(anchor) {
  const id = anchor.dataset.to;
  if (anchor.matches(".mark") && document.body.classList.contains("picking")) {
    const { choices } = races.get(id);
    return pick(id, choices[choices.indexOf(view.picks.get(id)) + 1]);
  }
  const row = anchor.closest("tr.race");
  if (!row) {
    go(id, view.picks);
    return reveal();
  }
  // Closing a race above this one must not move it from under the reader's finger.
  const top = row.getBoundingClientRect().top;
  go(id === place ? "" : id, view.picks);
  if (!row.hidden) scrollBy(0, row.getBoundingClientRect().top - top);
}

function chooseMode(mode) {
  document.body.classList.toggle("picking", mode === "pick");
  for (const button of all("[data-mode]")) button.setAttribute("aria-pressed", button.dataset.mode === mode);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const anchor = event.target.closest("a") ?? event.target.closest("tr.race, .linked > tbody > tr")?.querySelector("a");
  if (button?.dataset.pick) pick(button.dataset.race ?? button.closest("tr").id, button.dataset.pick);
  else if (button?.dataset.mode) chooseMode(button.dataset.mode);
  else if (button?.dataset.drop) {
    pick(button.dataset.drop);
    document.getElementById("clear").focus();
  } else if (button?.id === "clear") go(place, new Map());
  else if (anchor?.dataset.to && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    followLink(anchor);
  }
});

// An address that the page has seen is Back or Forward, and the browser returns to where the reader was.
function arrive() {
  const seen = history.state;
  follow();
  if (!seen) reveal();
  history.replaceState({}, "");
}
const pageTitle = document.title;
addEventListener("popstate", arrive);
filterRows();
arrive();
