// Shows why a story was selected, wherever the rest of its card does not.

const AROUND_A_HIT = 100; // characters

function reasons(story, { terms, watched, passes }, shown, mark) {
  const lines = [];
  const explain = (label, coded) => {
    lines.push(html("p", { class: "reason" }, html("span", {}, label), " ", html("bdi", {}, excerpt(mark(coded)))));
    shown.push(coded);
  };
  const quote = (article, coded) =>
    explain(story.size > 1 ? ["In ", citation(story, article), genreBadge(article)] : "In the article", coded);
  // Every term must match, and any one of a watched name's forms.
  for (const forms of [...terms.map((term) => [term]), watched]) {
    const hasIt = (coded) => coded && forms.some((term) => matchIn(coded, term));
    if (!forms.length || shown.some(hasIt)) continue;
    const texts = story.articles.flatMap((article) =>
      [article.title, article.event, article.rest].map((text) => ({ text, article })),
    );
    const found = [...story.sentences, ...texts].find(({ text }) => hasIt(text));
    const other = [story.headline, ...story.names].find(hasIt);
    if (found) quote(found.article, found.text);
    else if (other) explain(other === story.headline ? "In the headline" : "Named in the full text", other);
  }
  if (passes && !passes(story.lead.row)) {
    const article = story.articles.find(({ row }) => passes(row));
    quote(article, article.title ?? article.event);
  }
  return lines;
}

// Cuts the text before the first mark and after the last, at a space if there is one.
function excerpt(nodes) {
  if (nodes.length === 1) return nodes;
  const [before, after] = [nodes[0], nodes.at(-1)];
  return [
    before.length > AROUND_A_HIT ? `…${before.slice(-AROUND_A_HIT).replace(/^\S* /, " ")}` : before,
    nodes.slice(1, -1),
    after.length > AROUND_A_HIT ? `${after.slice(0, AROUND_A_HIT).replace(/ \S*$/, " ")}…` : after,
  ];
}
