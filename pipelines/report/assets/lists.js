// The main column: a section for each watched name, and the selected stories.

const PAGE = 30; // cards at a time
const IN_A_SECTION = night.sections.length > 30 ? 1 : 3; // cards of each kind, before a link to all

const storyCount = (count) => counted(count, "story", "stories");

function watchSection(section, at) {
  const selected = { terms: [], watched: section.total ? watchedTerms(section) : [] };
  const { name, aliases, about, mentioning, total } = section;
  const held = about.length + mentioning.length;
  const group = (label, places, isBrief) =>
    places.length > 0 && [
      groupLabel(label, places.length),
      places.slice(0, IN_A_SECTION).map((place) => card(place, selected, { isBrief })),
    ];
  return html(
    "section",
    { id: `watch-${at + 1}`, class: "watched" },
    html("h2", {}, html("bdi", {}, name), " ", aliases.length > 0 && html("small", {}, `also ${aliases.join(", ")}`)),
    !total && html("p", { class: "note" }, "No story names it."),
    group("About it", about, false),
    group("Only mentioned", mentioning, true),
    total > held && html("p", { class: "note" }, `There was no room for ${number(total - held)} more.`),
    Math.max(about.length, mentioning.length) > IN_A_SECTION &&
      html("p", {}, html("a", { href: addressOf({ watch: name }), class: "button" }, `All ${storyCount(held)}`)),
  );
}

const groupLabel = (label, count) => html("p", { class: "group" }, `${label}: ${storyCount(count)}`);

// The cards from `start` to `end`. Under a watched name, the stories about it come first.
function cards(selected, view, start, end) {
  const { places, section } = selected;
  const about = new Set(section?.about);
  const groups = section ? [places.filter((place) => about.has(place)), places.filter((place) => !about.has(place))] : [places];
  const labels = ["About it", "Only mentioned"];
  return groups
    .flat()
    .slice(start, end)
    .map((place) => {
      const begun = section ? groups.findIndex((group) => group[0] === place) : -1;
      return [
        begun >= 0 && groupLabel(labels[begun], groups[begun].length),
        card(place, selected, { isOpen: Boolean(view.story) }),
      ];
    });
}

function foundInWords(view, count) {
  if (view.story && !count) return "This briefing has no such story";
  if (!isFiltered(view)) return storyCount(count);
  return count ? `${number(count)} of ${storyCount(everyStory.length)}` : "No story matches";
}
