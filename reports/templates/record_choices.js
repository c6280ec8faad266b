// The calibration page's controls. Every choice is in the address, and the page is drawn from that alone.
const VIEWS = { chosen: chosenView, summary: summaryView, scores: scoresView, breakdowns: breakdownsView, chances: chancesView, ranges: rangesView, misses: missesView };
const { elements: controls } = document.querySelector(".choices");
const [finder, opened] = [document.querySelector("[name=find]"), document.getElementById("race")];
const boxes = all("[name=elections]");

const electionsIn = (cycles) => ({ elections: cycles.length === data.cycles.length ? "" : cycles.join("-") || "none" });
const presets = { All: data.cycles, Midterms: data.midterms, "Presidential years": data.cycles.filter((cycle) => cycle % 4 === 0), None: [] };
document.getElementById("presets").append(...Object.entries(presets)
  .filter(([name, cycles]) => ["All", "None"].includes(name) || cycles.length % data.cycles.length)
  .map(([name, cycles]) => changeButton(name, electionsIn(cycles))));
for (const box of boxes) box.addEventListener("change", () => address.set(electionsIn(boxes.filter(({ checked }) => checked).map(({ value }) => value))));
for (const control of [...all(".choices select"), finder]) address.bind(control);

// Runs `draw` when what it is given has changed, so that opening a race leaves the lists as the reader had them.
function whenChanged(read, draw) {
  let last;
  address.follow(() => {
    const now = read();
    if (JSON.stringify(now) !== last) draw(now);
    last = JSON.stringify(now);
  });
}

function readChoice() {
  const years = address.get("elections");
  const office = controls.office.selectedIndex - 1;
  return {
    office: office < 0 ? null : office,
    cycles: data.cycles.filter((cycle) => !years || years.split(/\D/).includes(String(cycle))),
    horizon: controls.horizon.value === "all" ? null : +controls.horizon.value,
    rival: controls.rival.selectedIndex,
    score: controls.score.value,
  };
}

whenChanged(readChoice, (choice) => {
  const view = data.views[choice.rival];
  for (const box of boxes) box.checked = choice.cycles.includes(+box.value);
  // A day on which only some rival is met is offered beside that rival alone.
  const days = new Set(sums[view.sides[0].scores].concat(sums[data.views[0].sides[0].scores]).map((cell) => String(cell.days_out)));
  for (const option of controls.horizon.options) option.hidden = !(option.selected || option.value === "all" || days.has(option.value));
  for (const holder of all("[data-view]")) {
    holder.replaceChildren(...VIEWS[holder.dataset.view](view, choice));
    if (holder.parentElement.matches("section")) holder.parentElement.hidden = !holder.hasChildNodes();
  }
  // These sentences are of the whole record.
  document.getElementById("chances").hidden = choice.rival || choice.office !== null || choice.horizon !== data.nearest || choice.cycles.length < data.cycles.length;
});

whenChanged(() => finder.value, (text) => document.getElementById("found").replaceChildren(...foundView(text)));

whenChanged(() => address.get("race"), (id) => {
  const race = data.races.find((one) => one.id === id);
  if (!race) return opened.close();
  opened.replaceChildren(html("div", { class: "buttons" }, copyLinkButton(), changeButton("Close", { race: "" })), ...raceView(race).filter(Boolean));
  if (!opened.open) opened.showModal();
});
opened.addEventListener("cancel", () => address.set({ race: "" }));
opened.addEventListener("click", ({ target, offsetX, offsetY }) => {
  if (target === opened && (offsetX < 0 || offsetY < 0 || offsetX > opened.offsetWidth || offsetY > opened.offsetHeight)) address.set({ race: "" });
});

// A link to a section would otherwise replace the address, and with it every choice.
for (const link of all('a[href^="#"]:not([data-race])')) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.pushState({}, "");
    const heading = Object.assign(document.getElementById(link.hash.slice(1)), { tabIndex: -1 });
    heading.closest("details")?.setAttribute("open", "");
    heading.scrollIntoView();
    heading.focus({ preventScroll: true });
  });
}
