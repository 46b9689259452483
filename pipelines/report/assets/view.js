// The view is what the address says after its "#": a search, filters, one story, and an anchor.

const FILTERS = ["q", "outlet", "language", "country", "genre", "new", "name", "watch"];
const KEYS = [...FILTERS, "story"];
const ARTICLE_FILTERS = ["outlet", "language", "genre"];

// A key without a value, as in "#q=storm&run", is the id of an element to go to.
function currentView() {
  const view = {};
  for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
    if (!KEYS.includes(key)) view.anchor = key;
    else if (value) view[key] = value;
  }
  return view;
}

function addressOf(view) {
  const pairs = new URLSearchParams(KEYS.filter((key) => view[key]).map((key) => [key, view[key]]));
  return `#${[pairs.toString(), view.anchor].filter(Boolean).join("&")}`;
}

const isFiltered = (view) => KEYS.some((key) => view[key]);
const sectionNamed = (name) => night.sections.find((section) => section.name === name);
const watchedTerms = (section) => [section.name, ...section.aliases].map(watchedTerm);

// What the view selects: the places of its stories, the terms to mark, and a test of an article's row.
function selection(view) {
  const terms = termsOf(view.q ?? "");
  const keys = ARTICLE_FILTERS.filter((key) => view[key]);
  const passes = (row) => keys.every((key) => articles[key][row] === view[key]);
  const section = sectionNamed(view.watch);
  const name = termOf(view.name ?? "");
  const tests = [
    view.story && ((place) => stories.id[place] === view.story),
    view.country && ((place) => stories.country[place] === view.country),
    view.new && ((place) => stories.isNew[place] === (view.new === "yes")),
    keys.length && ((place) => hasArticle(place, passes)),
    name.length && hasName(name),
  ];
  const all = view.watch ? [section?.about ?? [], section?.mentioning ?? []].flat() : everyStory;
  return {
    places: searched(tests.filter(Boolean).reduce((places, test) => places.filter(test), all), terms),
    terms: name.length ? [...terms, name] : terms,
    watched: section ? watchedTerms(section) : [],
    passes: keys.length ? passes : null,
    section,
  };
}

function hasArticle(place, passes) {
  for (let row = starts[place]; row < starts[place + 1]; row++) if (passes(row)) return true;
  return false;
}

// Only English articles have a list of names. In the others, the text is searched.
function hasName(term) {
  const matches = matchesInNames(term);
  return (place) =>
    stories.names[place].length
      ? stories.names[place].some((name) => matches[name])
      : night.texts[place].some((text) => matchIn(text, term));
}
