// The simulated elections, as reports/pages/packed_draws.py packed them, and the forecast counted from some of them.
// A set of draws is one bit for each.
const packed = JSON.parse(document.getElementById("draws").textContent);
const WORDS = Math.ceil(packed.n / 32);

const everyDraw = new Uint32Array(WORDS).fill(-1);
if (packed.n % 32) everyDraw[WORDS - 1] = 2 ** (packed.n % 32) - 1;
const both = (a, b) => a.map((word, k) => word & b[k]);

function eachDraw(set, visit) {
  for (let k = 0; k < WORDS; k++) {
    for (let word = set[k] | 0; word; word &= word - 1) visit(32 * k + 31 - Math.clz32(word & -word));
  }
}

function countBoth(a, b) {
  let total = 0;
  for (let k = 0; k < WORDS; k++) {
    let word = a[k] & b[k];
    word -= (word >>> 1) & 0x55555555;
    word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
    total += Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return total;
}

// The draws that each caucus wins. The usual winner has all that the others do not.
function unpack(contest) {
  if (!contest) return null;
  const wins = Object.fromEntries(CAUCUSES.map((caucus) => [caucus, new Uint32Array(WORDS)]));
  const usual = wins[contest.usual];
  usual.set(everyDraw);
  for (const [caucus, { bits, list }] of Object.entries(contest.upsets)) {
    const set = wins[caucus];
    if (bits) set.set(new Uint32Array(buffer(bits)));
    else for (const draw of new Uint16Array(buffer(list))) set[draw >>> 5] |= 1 << (draw & 31);
    for (let k = 0; k < WORDS; k++) usual[k] &= ~set[k];
  }
  return { ...wins, usual: contest.usual };
}

const winners = new Map(data.races.map((race, k) => [race.id, unpack(packed.races[k])]));

function seatsInEachDraw(office, caucus) {
  const changes = new Int32Array(packed.n);
  let usual = office.holdovers[caucus];
  for (const race of data.races.filter((race) => race.office === office.key)) {
    const wins = winners.get(race.id);
    const holds = wins.usual === caucus;
    if (holds) usual += race.seats;
    const step = holds ? -race.seats : race.seats;
    for (const upset of holds ? CAUCUSES.filter((other) => other !== caucus) : [caucus]) eachDraw(wins[upset], (draw) => (changes[draw] += step));
  }
  if (!office.undecided) return changes.map((change) => usual + change);
  // Of the seats that are not up and have no known holder, how many are the Democrats' in each draw.
  const toDem = new Uint16Array(buffer(packed.undecided[office.key]));
  return changes.map((change, draw) => usual + change + (caucus === "DEM" ? toDem[draw] : office.undecided - toDem[draw]));
}

const chambers = new Map(data.offices.filter((office) => office.counted).map((office) => {
  const { control, deciders } = packed.chambers[office.key] ?? {};
  const seats = { DEM: seatsInEachDraw(office, "DEM"), REP: seatsInEachDraw(office, "REP") };
  return [office.key, { office, seats, control: unpack(control), deciders: new Int32Array(buffer(deciders ?? "")) }];
}));

const shares = (wins, kept, n) => Object.fromEntries(CAUCUSES.map((caucus) => [caucus, wins ? countBoth(wins[caucus], kept) / n : NaN]));

// `bars` has the chance of each number of Democratic seats, split by who then has control.
function countChamber({ office, seats, control, deciders }, kept, n) {
  const bars = Object.fromEntries(CAUCUSES.map((caucus) => [caucus, new Float64Array(office.seats + 1)]));
  for (const caucus of control ? CAUCUSES : ["OTHER"]) {
    eachDraw(control ? both(control[caucus], kept) : kept, (draw) => bars[caucus][seats.DEM[draw]]++);
  }
  const totals = bars.DEM.map((count, k) => count + bars.REP[k] + bars.OTHER[k]);
  const quantile = (p, below = 0) => totals.findIndex((count) => (below += count) >= p * n);
  const decided = new Map();
  let [ranked, repSeats, ties] = [0, 0, 0];
  eachDraw(kept, (draw) => {
    repSeats += seats.REP[draw];
    if (2 * seats.DEM[draw] === office.seats && seats.REP[draw] === seats.DEM[draw]) ties++;
    if (draw < deciders.length) ranked++;
    if (deciders[draw] >= 0) decided.set(deciders[draw], (decided.get(deciders[draw]) ?? 0) + 1);
  });
  return {
    ...shares(control, kept, n),
    mean: sum(totals.map((count, k) => count * k)) / n,
    repMean: repSeats / n,
    tie: ties / n,
    low: quantile(0.1),
    high: quantile(0.9),
    extent: [quantile(0.0005), quantile(0.9995)],
    bars: Object.fromEntries(CAUCUSES.map((caucus) => [caucus, bars[caucus].map((count) => count / n)])),
    tipping: [...decided].map(([row, count]) => [data.races[row], count / ranked]).sort((a, b) => b[1] - a[1]),
  };
}

// The chance that a party wins the popular vote and its rival the electoral college.
function splits({ office, control }, kept, n) {
  const vote = winners.get(office.popular_vote);
  if (!vote || !control) return {};
  return { demSplit: countBoth(both(vote.DEM, control.REP), kept) / n, repSplit: countBoth(both(vote.REP, control.DEM), kept) / n };
}

function combinations(kept, n) {
  let rows = [{ winners: [], set: kept }];
  for (const key of data.contested) {
    const { control } = chambers.get(key);
    rows = rows.flatMap((row) => CAUCUSES.map((caucus) => ({ winners: [...row.winners, caucus], set: both(row.set, control[caucus]) })));
    rows = rows.filter((row) => row.set.some(Boolean));
  }
  return rows.map((row) => ({ winners: row.winners, p: countBoth(row.set, row.set) / n }));
}

// All that the page shows, given a map of races to their winners.
function outlook(picks) {
  const kept = [...picks].reduce((set, [id, caucus]) => both(set, winners.get(id)[caucus]), everyDraw);
  const n = countBoth(kept, kept);
  // With no picks the forecast's own figures stand, since they are exact or rest on more draws.
  const stated = (figures) => (picks.size ? {} : figures);
  return {
    n,
    picks,
    races: new Map(data.races.map((race) => [race.id, picks.size ? shares(winners.get(race.id), kept, n) : race.chances])),
    chambers: new Map([...chambers].map(([key, chamber]) => [key, { ...countChamber(chamber, kept, n), ...splits(chamber, kept, n), ...stated(chamber.office.figures) }])),
    combinations: picks.size ? combinations(kept, n) : data.combinations,
  };
}
