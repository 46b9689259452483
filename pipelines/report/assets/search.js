// Finds words and phrases in coded texts, and marks them.

const { unspaced, marks, accents, plain } = night.spelling;
const LETTER = `(?![${unspaced}])[\\p{L}\\p{N}]`;
const WORD = new RegExp(`[${unspaced}]|${LETTER}(?:${LETTER}|[${marks}])*`, "gu");
const ACCENT = new RegExp(`[${accents}]`, "g");
const SPECIAL_LETTER = new RegExp(`[${Object.keys(plain).join("")}]`, "g");
const STARTS_A_WORD = new RegExp(`^[\\p{L}\\p{N}${unspaced}]`, "u");
const ENDS_IN_A_WORD = /[\p{L}\p{N}\p{M}]$/u;
const [BEGINNING, WHOLE] = [1, 2];

const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(ACCENT, "").replace(SPECIAL_LETTER, (letter) => plain[letter]);

const folded = fold(night.vocabulary).replaceAll(" ", "").split("\n");
const isWord = Uint8Array.from(folded, (token) => STARTS_A_WORD.test(token));

// A term is words in a row. For each it holds how well every token of the vocabulary matches.
function termOf(text, isOpenEnded = false) {
  const words = (text.match(WORD) ?? []).map(fold);
  return words.map((word, at) => {
    const matches = new Uint8Array(folded.length);
    const mayGoOn = isOpenEnded && at === words.length - 1;
    for (let code = 0; code < folded.length; code++) {
      if (folded[code] === word) matches[code] = WHOLE;
      else if (mayGoOn && folded[code].startsWith(word)) matches[code] = BEGINNING;
    }
    return matches;
  });
}

// Quoted words must be whole and in order. Any other word may be a beginning.
function termsOf(query) {
  const parts = query.replace(/[“”„«»]/g, '"').matchAll(/"([^"]*)("?)|[^\s"]+/g);
  return [...parts]
    .map(([all, phrase, closed]) => termOf(phrase ?? all, !closed && ENDS_IN_A_WORD.test(all)))
    .filter((term) => term.length);
}

// As in watchlist.py, "Apple" is no apple.
function watchedTerm(name) {
  const term = termOf(name);
  if (term.length === 1 && name !== name.toLowerCase()) {
    term[0] = term[0].map((match, code) => match && (/\p{Lu}/u.test(vocabulary[code]) ? match : 0));
  }
  return term;
}

// Where the term's last word is, if its first is at `at`. Else -1.
function endOfMatch(coded, at, term) {
  for (let word = 1; word < term.length; word++) {
    do at++;
    while (at < coded.length && !isWord[coded.codePointAt(at)]);
    if (at === coded.length || !term[word][coded.codePointAt(at)]) return -1;
  }
  return at;
}

// WHOLE, BEGINNING or 0.
function matchIn(coded, term) {
  const first = term[0];
  let best = 0;
  for (let at = 0; at < coded.length && best < WHOLE; at++) {
    if (!first[coded.codePointAt(at)]) continue;
    const end = endOfMatch(coded, at, term);
    if (end >= 0) best = term.at(-1)[coded.codePointAt(end)];
  }
  return best;
}

const matchesInNames = (term) => Uint8Array.from(night.names, (name) => matchIn(name, term));

// The stories that have every term: whole words before beginnings, and in the event before elsewhere.
function searched(places, terms) {
  const scores = new Uint16Array(everyStory.length);
  for (const term of terms) {
    const inNames = matchesInNames(term);
    places = places.filter((place) => {
      const texts = night.texts[place];
      const inEvent = matchIn(texts[0], term);
      let best = inEvent;
      for (let at = 1; at < texts.length && best < WHOLE; at++) best = Math.max(best, matchIn(texts[at], term));
      for (const name of stories.names[place]) best = Math.max(best, inNames[name]);
      scores[place] += 2 * best + (inEvent === best);
      return best;
    });
  }
  return terms.length ? places.sort((one, other) => scores[other] - scores[one]) : places;
}

// The text as nodes, with each match in a <mark>.
function marked(coded, terms) {
  const nodes = [];
  let done = 0;
  for (let at = 0; at < coded.length; at++) {
    const found = terms.filter((term) => term[0][coded.codePointAt(at)]);
    const last = Math.max(-1, ...found.map((term) => endOfMatch(coded, at, term)));
    if (last < 0) continue;
    const end = last + String.fromCodePoint(coded.codePointAt(last)).length;
    const hit = decode(coded.slice(at, end));
    nodes.push(decode(coded.slice(done, at)) + (hit[0] === " " ? " " : ""), html("mark", {}, hit.trimStart()));
    [done, at] = [end, end - 1];
  }
  nodes.push(decode(coded.slice(done)));
  nodes[0] = nodes[0].trimStart();
  return nodes;
}
