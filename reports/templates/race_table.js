// Sorting, searching and opening the race table's rows.
const FIRST_ROWS = 30;
const [raceTable, search, officeChoice, count, more] = ["races", "search", "office", "count", "more"].map((id) => document.getElementById(id));
const rows = [...raceTable.tBodies[0].rows];
let limit = FIRST_ROWS;
let opened = null;
const asWritten = new Map(rows.map((row, k) => [row, k]));
const SHOWN_PEOPLE = 5;

function filterRows() {
  const matches = findRaces(search.value);
  let [found, folded] = [0, 0];
  for (const row of rows) {
    const wanted = matches.has(row.id) && ["", races.get(row.id).office].includes(officeChoice.value);
    row.hidden = !wanted || (++found > limit && row !== opened?.row);
    folded += wanted && row.hidden;
  }
  if (opened) opened.detail.hidden = opened.row.hidden;
  const people = findOthers(search.value);
  count.textContent = found ? `${found} of ${rows.length} races` : `No race matches.${people.length ? "" : " Try a state, a district or a surname."}`;
  const lines = people.slice(0, SHOWN_PEOPLE).map(([name, , words]) => `${name} ${words}.`);
  if (people.length > SHOWN_PEOPLE) lines.push(`${people.length - SHOWN_PEOPLE} more such names match.`);
  document.getElementById("people").replaceChildren(...lines.map((line) => note(line)));
  more.hidden = !folded;
  more.textContent = `Show all ${found} races`;
  document.getElementById("unprinted").textContent = found - folded < rows.length ? `These are ${found - folded} of the ${rows.length} races. To print them all, show them all first.` : "";
}

// The address has the column's number, with a minus for a falling order. Without one, picks lead and then the closest.
function sortRows(view) {
  const headings = [...raceTable.tHead.rows[0].cells];
  const [column, direction] = [Math.abs(address.get("sort")) - 1, Math.sign(address.get("sort"))];
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column]?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const safety = ({ id }) => (view.picks.has(id) ? -1 : Math.max(...Object.values(view.races.get(id))) || 2);
  const byColumn = (first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[column].dataset.value);
    if (a === "" || b === "") return (a === "") - (b === "");
    return direction * (column ? a - b : a.localeCompare(b, "en", { numeric: true }));
  };
  const order = headings[column] ? byColumn : (a, b) => safety(a) - safety(b);
  const sorted = rows.toSorted((a, b) => order(a, b) || asWritten.get(a) - asWritten.get(b));
  document.getElementById("order").textContent = headings[column] ? "" : view.picks.size ? "Your picks come first, then the races that they leave closest." : "The closest come first.";
  if (sorted.every((row, k) => row === rows[k])) return;
  rows.splice(0, rows.length, ...sorted);
  raceTable.tBodies[0].append(...rows.flatMap((row) => (row === opened?.row ? [row, opened.detail] : [row])));
}

// One race is open at a time: the one in the address.
function openRace(id) {
  if (opened?.row.id === id) return;
  opened?.detail.remove();
  opened?.row.querySelector("a").setAttribute("aria-expanded", false);
  opened = null;
  if (races.has(id)) {
    const row = document.getElementById(id);
    opened = { row, detail: html("tr", { class: "detail" }, html("td", {}, ...raceDetail(races.get(id)))) };
    row.after(opened.detail);
    row.querySelector("a").setAttribute("aria-expanded", true);
  }
}

// Spanning the columns that a narrow screen hides would squeeze the others.
function spanColumns(onPaper) {
  const headings = [...raceTable.tHead.rows[0].cells];
  const shown = onPaper ? headings.filter((cell) => !cell.matches(".what-if .unpicked")) : headings.filter((cell) => cell.offsetWidth);
  if (opened) opened.detail.cells[0].colSpan = shown.length;
}
addEventListener("resize", () => spanColumns(matchMedia("print").matches));
addEventListener("beforeprint", () => spanColumns(true));
addEventListener("afterprint", () => spanColumns(false));

function revealRace() {
  if (opened.row.hidden) address.set({ q: "", office: "" }, { replace: true });
  opened.row.scrollIntoView();
  opened.row.querySelector("a").focus({ preventScroll: true });
}

function writeChances(view) {
  for (const cell of all("[data-caucus]", raceTable)) {
    const race = races.get(cell.parentElement.id);
    const p = view.races.get(race.id)[cell.dataset.caucus];
    const words = cell.querySelector(".chance");
    words.dataset.stated ??= words.textContent;
    words.textContent = view.picks.size ? chance(p, isCertain(race, view)) : words.dataset.stated;
    cell.dataset.value = Number.isFinite(p) ? p : "";
    cell.querySelector(".real")?.remove();
    if (view.picks.size && !race.certain) cell.append(html("small", { class: "real" }, `${data.offices.some(({ real }) => real) ? "was" : "real"} ${words.dataset.stated}`));
  }
}

raceTable.tHead.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  if (heading) address.set({ sort: String((heading.getAttribute("aria-sort") === "ascending" ? -1 : 1) * (heading.cellIndex + 1)) });
});
more.addEventListener("click", () => {
  const wasHidden = rows.filter((row) => row.hidden);
  limit = Infinity;
  filterRows();
  wasHidden.find((row) => !row.hidden).querySelector("a").focus();
});
