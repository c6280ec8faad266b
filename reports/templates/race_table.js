// Sorting, searching and opening the race table's rows.
const FIRST_ROWS = 30;
const [raceTable, search, officeChoice, count, more] = ["races", "search", "office", "count", "more"].map((id) => document.getElementById(id));
const rows = [...raceTable.tBodies[0].rows];
let limit = FIRST_ROWS;
let opened = null;

function filterRows() {
  const matches = findRaces(search.value);
  let [found, folded] = [0, 0];
  for (const row of rows) {
    const wanted = matches.has(row.id) && ["", races.get(row.id).office].includes(officeChoice.value);
    row.hidden = !wanted || (++found > limit && row !== opened?.row);
    folded += wanted && row.hidden;
  }
  if (opened) opened.detail.hidden = opened.row.hidden;
  count.textContent = found ? `${found} of ${rows.length} races` : "No race matches. Try a state, a district or a surname.";
  more.hidden = !folded;
  more.textContent = `Show all ${found} races`;
  document.getElementById("unprinted").textContent = found - folded < rows.length ? `These are ${found - folded} of the ${rows.length} races. To print them all, show them all first.` : "";
}

function sortRows(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const column = heading.cellIndex;
  rows.sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[column].dataset.value);
    if (a === "" || b === "") return (a === "") - (b === "");
    return direction * (column ? a - b : a.localeCompare(b, "en", { numeric: true }));
  });
  raceTable.tBodies[0].append(...rows.flatMap((row) => (row === opened?.row ? [row, opened.detail] : [row])));
  filterRows();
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
  filterRows();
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
  if (opened.row.hidden) {
    search.value = officeChoice.value = "";
    filterRows();
  }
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
  }
  if (opened) opened.detail.querySelector(".sentence").textContent = raceSentence(races.get(opened.row.id), view);
}

raceTable.tHead.addEventListener("click", ({ target }) => target.closest("th") && sortRows(target.closest("th")));
more.addEventListener("click", () => {
  const wasHidden = rows.filter((row) => row.hidden);
  limit = Infinity;
  filterRows();
  wasHidden.find((row) => !row.hidden).querySelector("a").focus();
});
search.addEventListener("input", filterRows);
officeChoice.addEventListener("change", filterRows);
