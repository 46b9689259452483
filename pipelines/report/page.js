const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const [words, source, language, several, found] = ["words", "source", "language", "several", "found"].map(
  (id) => document.getElementById(id),
);
const stories = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: fold(element.textContent),
  sources: JSON.parse(element.dataset.sources),
}));

function filter() {
  const wanted = fold(words.value).split(/\s+/);
  let shown = 0;
  for (const { element, text, sources } of stories) {
    element.hidden = !(
      wanted.every((word) => text.includes(word)) &&
      (!source.value || sources.includes(source.value)) &&
      (!language.value || element.dataset.language === language.value) &&
      (!several.checked || element.dataset.size > 1)
    );
    shown += !element.hidden;
  }
  found.value = shown ? `${shown.toLocaleString("en")} shown` : "No story matches";
}

document.querySelector("search").addEventListener("input", filter);
filter();
