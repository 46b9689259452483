// The search box and the filters: their choices, and keeping them equal to the view.

const SUGGESTED_NAMES = 500;

function offer(key, values, label = String) {
  const choices = [...new Set(values)].filter((value) => value != null).map((value) => [label(value), value]);
  const { compare } = new Intl.Collator("en");
  choices.sort(([one], [other]) => compare(one, other));
  fill(byId(key), { disabled: !choices.length }, choices.map(([text, value]) => new Option(text, value)));
}

function offerChoices() {
  offer("outlet", articles.outlet);
  offer("language", articles.language, (code) => night.languages[code]);
  offer("country", stories.country, countryName);
  offer("genre", articles.genre, capitalized);
  byId("new").disabled = !stories.isNew?.some((isNew) => isNew != null);
  fill(byId("names"), {}, night.names.slice(0, SUGGESTED_NAMES).map((name) => new Option(decode(name).trim())));
}

const controls = () => FILTERS.map(byId).filter(Boolean);

function showInControls(view) {
  for (const control of controls()) {
    const value = view[control.id] ?? "";
    if (control.value !== value) control.value = value;
    // A link from another night may name a choice that this one lacks.
    if (control.value !== value) control.add(new Option(value, value, false, true));
    control.classList.toggle("set", Boolean(value));
  }
  byId("clear").hidden = !isFiltered(view);
  byId("clear").textContent = view.story ? "Show all stories" : "Clear all";
}

const viewInControls = () => Object.fromEntries(controls().map(({ id, value }) => [id, value]));
