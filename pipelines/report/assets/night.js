// Unpacks what packing.py wrote. Texts stay coded, one character a token, until they are shown.

async function unpack(element) {
  const binary = atob(element.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  element.remove();
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const night = await unpack(byId("night"));
const { stories, articles } = night;
const vocabulary = night.vocabulary.split("\n");
const everyStory = night.texts.map((_, place) => place);

// A story's articles are the rows from starts[place] up to starts[place + 1].
const starts = [0];
for (const place of everyStory) starts.push(starts[place] + stories.size[place]);

for (const names of stories.names ?? []) {
  for (let at = 1; at < names.length; at++) names[at] += names[at - 1]; // they are stored as gaps
}

const decode = (coded) => Array.from(coded, (code) => vocabulary[code.codePointAt(0)]).join("");

const rowOf = (table, place) =>
  Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column[place]]));

function storyAt(place) {
  const story = rowOf(stories, place);
  const text = (at) => night.texts[place][at];
  const members = Array.from({ length: story.size }, (_, index) => {
    const row = starts[place] + index;
    const article = rowOf(articles, row);
    return { ...article, index, row, title: text(article.title), event: text(article.event), rest: text(article.rest) };
  });
  return {
    ...story,
    event: text(story.event),
    headline: text(story.headline),
    actor: text(story.actor),
    place: text(story.place),
    sentences: story.sentences.map(([at, index]) => ({ text: text(at), article: members[index] })),
    names: story.names.map((at) => night.names[at]),
    articles: members,
    lead: members[story.lead],
  };
}
