// Sorting, searching and opening the race table's rows.
(() => {
  const FIRST_ROWS = 40;
  const [table, search, office, count, more] = ["races", "search", "office", "count", "more"].map((id) => document.getElementById(id));
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const opened = new Map();
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = new Map(rows.map((row) => [row, plain(`${row.dataset.search} ${row.cells[0].textContent}`)]));
  let limit = FIRST_ROWS;

  function refresh() {
    const wanted = plain(search.value).split(/\s+/);
    let found = 0;
    for (const row of rows) {
      row.hidden = !wanted.every((word) => words.get(row).includes(word)) || !row.dataset.office.includes(office.value);
      row.classList.toggle("folded", !row.hidden && ++found > limit);
      if (opened.has(row)) opened.get(row).hidden = row.hidden || found > limit;
    }
    count.textContent = `${found} of ${rows.length} races`;
    more.hidden = found <= limit;
    more.textContent = `Show all ${found} races`;
  }

  function sort(heading) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const column = heading.cellIndex;
    rows.sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[column].dataset.value);
      if (a === "" || b === "") return (a === "") - (b === "");
      return direction * (column ? a - b : a.localeCompare(b, "en", { numeric: true }));
    });
    body.append(...rows.flatMap((row) => (opened.has(row) ? [row, opened.get(row)] : [row])));
    refresh();
  }

  function toggle(row, open = !opened.has(row)) {
    opened.get(row)?.remove();
    opened.delete(row);
    row.querySelector("button").setAttribute("aria-expanded", open);
    if (!open) return;
    const detail = body.insertRow(row.sectionRowIndex + 1);
    detail.className = "detail";
    Object.assign(detail.insertCell(), { colSpan: row.cells.length }).append(raceDetail(row.id));
    opened.set(row, detail);
  }

  function followLink() {
    const row = rows.find((candidate) => `#${candidate.id}` === location.hash);
    if (!row) return;
    [search.value, office.value, limit] = ["", "", Math.max(limit, rows.indexOf(row) + 1)];
    toggle(row, true);
    refresh();
    row.scrollIntoView();
    row.querySelector("button").focus();
  }

  table.addEventListener("click", ({ target }) => {
    const cell = target.closest("button")?.closest("th");
    if (cell) cell.scope === "col" ? sort(cell) : toggle(cell.parentElement);
  });
  more.addEventListener("click", () => {
    const next = body.querySelector(".folded button");
    limit = Infinity;
    refresh();
    next.focus();
  });
  search.addEventListener("input", refresh);
  office.addEventListener("change", refresh);
  addEventListener("hashchange", followLink);
  refresh();
  followLink();
})();
