// Finding races from what people type: "NY17", "New York's 17th", "PA Senate", "Bob Casey", "O’Halleran".
const FILLER = new Set(["the", "of", "in", "for", "district", "congressional", "cd", "race", "seat", "election", "vs", "v"]);
const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
    .replace(/['’‘ʼ`´]s\b/g, "").replace(/['’‘ʼ`´]/g, "")
    .replace(/\b(\p{L})\.(?=\p{L}\b)/gu, "$1")
    .replace(/(\d)(st|nd|rd|th)\b/g, "$1").replace(/\bat[ -]large\b|(?<=^\s*[a-z]{2}-)al\b/g, "1");
  return (plain.match(/\p{L}+|\d+/gu) ?? []).map((word) => (/\d/.test(word) ? String(+word) : ORDINALS.includes(word) ? String(ORDINALS.indexOf(word) + 1) : word));
}

// Longer names come first, so that West Virginia is not taken for Virginia.
const placeNames = Object.entries(data.places).flatMap(([code, names]) => names.map((name) => [wordsOf(name).join(" "), code])).sort((a, b) => b[0].length - a[0].length);
const initialsOf = (word) => [word[0], Object.hasOwn(data.nicknames, word) ? data.nicknames[word][0] : word[0]];

const index = data.races.map((race) => {
  const people = race.people.map(wordsOf);
  const about = wordsOf(`${race.id} ${race.name} ${data.offices.find(({ key }) => key === race.office).search}`);
  return { race, people, about, words: [...about, ...wordsOf(data.places[race.place].join(" ")), ...people.flat(), ...people.map((name) => name.join(""))] };
});

const hasAll = (words, wanted) => wanted.every((word) => FILLER.has(word) || words.some((own) => (/\d/.test(word) ? own === word : own.startsWith(word))));

function inPlace(wanted) {
  const text = ` ${wanted.join(" ")} `;
  // "In" and "or" are words as well as states, so a place is tried only until one gives races.
  for (const [name, code] of placeNames.filter(([name]) => text.includes(` ${name} `))) {
    const rest = wordsOf(text.replace(` ${name} `, " "));
    const found = index.filter(({ race, words }) => race.place === code && hasAll(words, rest));
    // A state with no such race is still that state, and not the start of somebody's name.
    if (found.length || rest.every((word) => /\d/.test(word) || index.some(({ about }) => about.includes(word)))) return found;
  }
  return null;
}

function byNickname([given, ...rest]) {
  const fits = (name) => rest.every((word) => name.slice(1).some((own) => own.startsWith(word))) && name.slice(0, -1).some((own) => initialsOf(own).some((letter) => initialsOf(given).includes(letter)));
  return rest.length ? index.filter(({ people }) => people.some(fits)) : [];
}

function findRaces(text) {
  const wanted = wordsOf(text);
  const asTyped = index.filter(({ words }) => hasAll(words, wanted));
  const found = inPlace(wanted) ?? (asTyped.length ? asTyped : byNickname(wanted));
  return new Set(found.map(({ race }) => race.id));
}
