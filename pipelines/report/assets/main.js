// Draws the view that the address names, and moves between views.

let selected;
let watchSections; // they never change, so they are built once
let shown = 0; // cards in the list
let typingIn = null; // keys typed into one box in a row are one step of the history

function draw(count = PAGE) {
  const view = currentView();
  selected = selection(view);
  showInControls(view);
  const replace = (id, children) => byId(id).replaceChildren(fill(new DocumentFragment(), {}, children));
  replace("watchlist", isFiltered(view) ? [] : (watchSections ??= night.sections.map(watchSection)));
  replace("timeline", timeline(selected.places));
  replace("map", worldMap(selected.places, view));
  replace("cards", []);
  byId("found").value = foundInWords(view, selected.places.length);
  byId("heading").textContent = view.story ? "One story" : view.watch ?? (isFiltered(view) ? "Matching stories" : "All stories");
  for (const link of document.querySelectorAll("[data-anchor]")) {
    link.href = addressOf({ ...view, anchor: link.dataset.anchor });
  }
  shown = 0;
  addCards(count);
}

function addCards(count) {
  fill(byId("cards"), {}, cards(selected, currentView(), shown, shown + count));
  shown += count;
  const left = selected.places.length - shown;
  byId("more").hidden = left <= 0;
  byId("more").textContent = `Show ${Math.min(left, PAGE)} more of ${number(left)}`;
}

// Anchors and the keyboard's focus must land below it, however it wraps.
function measureSearchBar() {
  document.documentElement.style.setProperty("--bar", `${byId("search").offsetHeight}px`);
}

// Goes back to where the reader was in this view, or else to its anchor or its top.
function arrive() {
  typingIn = null;
  draw(history.state?.shown);
  measureSearchBar();
  const target = byId(currentView().anchor);
  if (history.state) return scrollTo(0, history.state.scrollY);
  if (target) target.scrollIntoView();
  else scrollTo(0, 0);
  // The link that was followed may be gone, so the keyboard starts here.
  const start = target ?? (document.activeElement === document.body && currentView().story && byId("stories"));
  if (start) fill(start, { tabindex: -1 }, []).focus({ preventScroll: true });
}

const remember = () => history.replaceState({ shown, scrollY }, "");

function go(address) {
  remember();
  history.pushState(null, "", address);
  arrive();
}

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
});

byId("search").addEventListener("input", ({ target }) => {
  const address = addressOf(viewInControls());
  if (target === typingIn) history.replaceState(null, "", address);
  else {
    remember();
    history.pushState(null, "", address);
  }
  typingIn = target.matches("input") ? target : null;
  draw();
  scrollTo(0, Math.min(scrollY, byId("masthead").offsetHeight));
});

byId("search").addEventListener("change", () => (typingIn = null));

byId("clear").addEventListener("click", () => {
  go("#");
  byId("q").focus();
});

byId("more").addEventListener("click", () => {
  const first = shown;
  addCards(PAGE);
  byId("cards").querySelectorAll("article")[first].focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("q").focus();
});

addEventListener("popstate", arrive);
addEventListener("scrollend", remember);
history.scrollRestoration = "manual";
new ResizeObserver(measureSearchBar).observe(byId("search"));
offerChoices();
arrive();
