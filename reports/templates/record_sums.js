// The sums that reports/pages/record_sums.py packed, and their averages over any choice of them.
// A choice has an `office` (its number), `cycles` and a `horizon`. An office or a horizon that is null means all.
const data = JSON.parse(document.getElementById("record-data").textContent);
const records = ({ columns, data: rows }) => rows.map((row) => Object.fromEntries(columns.map((name, k) => [name, row[k]])));
const sums = data.tables.map(records);
data.races = records(data.races).map((race) => ({
  ...race,
  cycle: parseInt(race.id, 10),
  officeAt: race.office,
  office: data.offices[race.office].key,
  people: [race.dem, race.rep, race.other].flatMap((names) => names.split("; ")).filter(Boolean),
}));

const cellsOf = (table, { office, cycles, horizon }) => sums[table].filter((cell) => cycles.includes(cell.cycle) && (office ?? cell.office) === cell.office && (horizon ?? cell.days_out) === cell.days_out);
const total = (cells, column) => sum(cells.map((cell) => cell[column]));
const meanOf = (cells, score) => total(cells, score) / total(cells, `n_${score}`);
const scoresOf = (view, choice) => view.sides.map((side) => cellsOf(side.scores, choice));

// A mean with the election as the unit of evidence, as `jackknife` in backtests/scoring/bands.py has it.
// `half` is half of its 95% interval, and NaN with too few elections.
function overElections(cells, amount, count, leastError = 0) {
  const each = data.cycles.map((cycle) => cells.filter((cell) => cell.cycle === cycle)).map((own) => ({ amount: sum(own.map(amount)), n: total(own, count) })).filter(({ n }) => n);
  const [whole, n] = [total(each, "amount"), total(each, "n")];
  const effective = n ** 2 / sum(each.map((one) => one.n ** 2));
  const without = each.map((one) => (whole - one.amount) / (n - one.n));
  const centre = sum(each.map((one, k) => one.n * without[k])) / n;
  const error = Math.sqrt((1 - 1 / effective) * sum(without.map((value) => (value - centre) ** 2)));
  const half = Math.round(effective) >= data.fewest ? student(effective - 1) * Math.max(error, leastError) : NaN;
  return { mean: whole / n, half, n, elections: each.length, effective };
}

function student(freedom) {
  const at = (2 * (data.student.length - 1)) / freedom;
  const k = Math.floor(at);
  return data.student[k] + (at - k) * (data.student[k + 1] - data.student[k]);
}

// The forecaster's score less the rival's. Both sides have the same cells in the same order.
function gapIn(score, [ours, theirs]) {
  const both = ours.map((cell, k) => ({ cycle: cell.cycle, gap: cell[score] - theirs[k][score], n: Math.min(cell[`n_${score}`], theirs[k][`n_${score}`]) }));
  return overElections(both, (cell) => cell.gap, "n");
}

// How far a share could stray from the `expected` one by luck: never less than as many independent races would.
function luckOf(cells, surprise, count, expected) {
  const { mean, half, n } = overElections(cells, surprise, count, Math.sqrt((expected * (1 - expected)) / total(cells, count)));
  return { n, expected, observed: expected + mean, low: Math.max(expected - half, 0), high: Math.min(expected + half, 1), off: Math.abs(mean) > half };
}
const coverageOf = (cells) => luckOf(cells, (cell) => cell.coverage_80 - 0.8 * cell.n_coverage_80, "n_coverage_80", 0.8);
const winsOf = (cells) => luckOf(cells, (cell) => cell.won - cell.expected, "n", total(cells, "expected") / total(cells, "n"));
