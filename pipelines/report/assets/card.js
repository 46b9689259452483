// One story: its event, its facts, its summary, why it was selected, and its articles.

const MARKED_GENRES = ["opinion", "analysis"];

const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);
const genreBadge = ({ genre }) => MARKED_GENRES.includes(genre) && badge(capitalized(genre), "genre");
const details = (...items) =>
  html("p", { class: "details" }, items.filter(Boolean).map((item) => [html("span", {}, item), " "]));
const outward = (url, attributes, ...content) =>
  html("a", { href: url, target: "_blank", rel: "noopener noreferrer", ...attributes }, content);

// Leads to the article, or without an address to its entry in the story's list.
function citation(story, article) {
  const name = article.outlet ?? (story.size > 1 ? `Article ${article.index + 1}` : article.url && "Read");
  const attributes = { class: "source", title: article.title && decode(article.title).trim() };
  if (article.url) return outward(article.url, attributes, name);
  const href = addressOf({ story: story.id, anchor: `article-${article.index + 1}` });
  return name && (story.size > 1 ? html("a", { href, ...attributes }, name) : html("span", attributes, name));
}

function card(place, selected, { isOpen = false, isBrief = false } = {}) {
  const story = storyAt(place);
  const terms = [...selected.terms, ...selected.watched];
  const mark = (coded) => marked(coded, terms);
  const sentences = isBrief ? [] : story.sentences;
  const headline = !isBrief && story.headline;
  const shown = [story.event, headline, story.actor, story.place, ...sentences.map(({ text }) => text)];
  const sourced = ({ text, article }) => html("li", {}, mark(text), " ", citation(story, article), genreBadge(article));
  return html(
    "article",
    { class: isBrief ? "brief" : null, tabindex: -1 },
    html(
      "div",
      { class: "event", dir: "auto", lang: story.lead.language },
      html("h3", {}, mark(story.event)),
      " ",
      citation(story, story.lead),
      genreBadge(story.lead),
    ),
    facts(story, mark),
    coverage(story),
    (headline || sentences.length > 0) &&
      html(
        "div",
        { class: "summary", dir: "auto", lang: story.lead.language },
        headline && html("p", { class: "headline" }, mark(headline)),
        story.size > 1
          ? html("ul", {}, sentences.map(sourced))
          : html("p", {}, sentences.map(({ text }) => [mark(text), " "])),
      ),
    reasons(story, selected, shown.filter(Boolean), mark),
    story.size > 1 && !isBrief && foldable(articleCount(story), () => articleList(story, mark, isOpen), isOpen),
  );
}

function facts(story, mark) {
  const where = story.place && [mark(story.place), story.country && !story.isCountry && `, ${countryName(story.country)}`];
  const when = story.day && DAY_FORMAT.format(new Date(story.day));
  const known = Object.entries({ Who: story.actor && mark(story.actor), Where: where, When: when }).filter(
    ([, value]) => value,
  );
  return (
    known.length > 0 &&
    html("dl", {}, known.map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))))
  );
}

function coverage(story) {
  const first = story.articles[0];
  const isLone = story.size === 1;
  const since = isLone ? "Published" : story.isNew === false ? "Back since" : "Since";
  return details(
    story.isNew != null && (story.isNew ? badge("New", "new") : badge("Continues")),
    story.outlets > 0 && html("b", {}, counted(story.outlets, "outlet"), story.isNew === false && " tonight"),
    story.total > story.size && `${number(story.total)} articles on all nights`,
    story.first && (story.outlets > 1 || story.isNew === false) && `First in ${story.first}`,
    first.minute != null && `${since} ${timeInWords(first.minute)}`,
    ...(isLone ? provenance(first) : []),
    html("a", { href: addressOf({ story: story.id }), class: "link" }, "Link to story"),
  );
}

const provenance = ({ agency, relation, under }) => [
  agency && `From ${agency}`,
  relation && capitalized(relation) + (under == null ? " of an earlier night's article" : ""),
];
