// A story's articles, the earliest first, with copies and updates folded under their original.

function relationCounts(members) {
  const counts = tally(members.map(({ relation }) => relation));
  return [
    counts.has("copy") && counted(counts.get("copy"), "copy", "copies"),
    counts.has("update") && counted(counts.get("update"), "update"),
  ]
    .filter(Boolean)
    .join(" and ");
}

function articleCount(story) {
  const relations = relationCounts(story.articles);
  return counted(story.size, "article") + (relations && `, including ${relations}`);
}

function articleList(story, mark, hasAnchors) {
  const versions = Map.groupBy(story.articles, ({ under }) => under);
  const list = (members) => html("ul", {}, members.map(entry));

  function entry(article) {
    const label = mark(article.title ?? article.event);
    const adds = article.title && article.relation !== "copy" && article.event !== article.title;
    const under = versions.get(article.index);
    const isSought = ({ index }) => currentView().anchor === `article-${index + 1}`;
    return html(
      "li",
      { id: hasAnchors && `article-${article.index + 1}` },
      html(
        "p",
        { class: "title", dir: "auto", lang: article.language },
        article.url ? outward(article.url, {}, label) : label,
      ),
      adds && html("p", { dir: "auto", lang: article.language }, mark(article.event)),
      details(
        genreBadge(article),
        article.outlet && html("b", {}, article.outlet),
        article.minute != null && timeInWords(article.minute),
        article.language !== story.lead.language && night.languages[article.language],
        ...provenance(article),
      ),
      under && foldable(relationCounts(under), () => list(under), under.some(isSought)),
    );
  }

  return list(versions.get(null));
}
