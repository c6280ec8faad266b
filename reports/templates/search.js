// Finding races from what people type: "NY17", "New York's 17th", "PA Senate", "Bob Casey", "O’Halleran".
const FILLER = new Set(["the", "of", "in", "for", "district", "congressional", "cd", "race", "seat", "election", "vs", "v"]);
const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

function wordsOf(text) {
  const plain = plainly(text)
    .replace(/['’‘ʼ`´]s\b/g, "").replace(/['’‘ʼ`´]/g, "")
    .replace(/\b(\p{L})\.(?=\p{L}\b)/gu, "$1")
    .replace(/(\d)(st|nd|rd|th)\b/g, "$1").replace(/\bat[ -]large\b|(?<=^\s*[a-z]{2}-)al\b/g, "1");
  return (plain.match(/\p{L}+|\d+/gu) ?? []).map((word) => (/\d/.test(word) ? String(+word) : ORDINALS.includes(word) ? String(ORDINALS.indexOf(word) + 1) : word));
}

// Longer names come first, so that West Virginia is not taken for Virginia.
const placeNames = Object.entries(data.places).flatMap(([code, names]) => names.map((name) => [wordsOf(name).join(" "), code])).sort((a, b) => b[0].length - a[0].length);
const formal = (word) => (Object.hasOwn(data.nicknames, word) ? data.nicknames[word] : word);
const SUFFIXES = new Set(["jr", "sr", "ii", "iii", "iv"]);
const person = (name) => {
  const words = wordsOf(name);
  const bare = words.filter((word) => !SUFFIXES.has(word));
  // A surname may be typed as one word or several: Ocasio-Cortez, Van Orden.
  const surnames = bare.length > 1 ? bare.slice(1).flatMap((word, k) => [word, bare.slice(k + 1).join("")]) : bare;
  return { words: [...words, ...surnames, bare.join("")], given: bare.slice(0, -1), surnames };
};

// Those who were polled or hold a seat, and are not candidates, as [name, races, what to say of them, whether they hold a seat].
const others = (data.others ?? []).map((entry) => ({ entry, ...person(entry[0]) }));
const index = data.races.map((race) => {
  const about = wordsOf(`${race.id} ${race.name} ${data.offices.find(({ key }) => key === race.office).search}`);
  const theirs = others.filter(({ entry }) => entry[1].includes(race.id));
  const people = [...race.people.map(person), ...theirs.filter(({ entry }) => entry[3])];
  return { race, people, polled: theirs.filter(({ entry }) => !entry[3]), about, words: [...about, ...wordsOf(data.places[race.place].join(" "))] };
});

const begins = (words, word) => words.some((own) => (/\d/.test(word) ? own === word : own.startsWith(word)));
// Bob is Robert, and Christopher is Chris, but a shared initial makes nobody the same person.
const sameGiven = (own, word) => formal(own) === formal(word) || (own.length > 2 && word.startsWith(own));
const isCalled = (someone, wanted) => wanted.every((word) => begins(someone.words, word) || (wanted.length > 1 && someone.given.some((own) => sameGiven(own, word))));

// The words that are not of the race itself must be one person's name, or its candidates' surnames.
function fits({ words, people }, wanted) {
  const names = wanted.filter((word) => !FILLER.has(word) && !begins(words, word));
  return !names.length || people.some((someone) => isCalled(someone, wanted) || isCalled(someone, names)) || names.every((word) => people.some(({ surnames }) => surnames.includes(word)));
}

// Where someone runs or sits is not buried under the races in which they were only polled.
function among(entries, wanted) {
  const found = entries.filter((entry) => fits(entry, wanted));
  return found.length ? found : entries.filter(({ words, people, polled }) => polled.length && fits({ words, people: [...people, ...polled] }, wanted));
}

function inPlace(wanted) {
  const text = ` ${wanted.join(" ")} `;
  // "In" and "or" are words as well as states, so a place is tried only until one gives races.
  for (const [name, code] of placeNames.filter(([name]) => text.includes(` ${name} `))) {
    const rest = wordsOf(text.replace(` ${name} `, " "));
    const found = among(index.filter(({ race }) => race.place === code), rest);
    // A state with no such race is still that state, and not the start of somebody's name.
    if (found.length || rest.every((word) => /\d/.test(word) || index.some(({ about }) => about.includes(word)))) return found;
  }
  return null;
}

function findRaces(text) {
  const wanted = wordsOf(text);
  return new Set((inPlace(wanted) ?? among(index, wanted)).map(({ race }) => race.id));
}

function findOthers(text) {
  const wanted = wordsOf(text);
  const isPlace = placeNames.some(([name]) => name === wanted.join(" "));
  return isPlace || wanted.join("").length < 3 ? [] : others.filter((someone) => isCalled(someone, wanted)).map(({ entry }) => entry);
}
