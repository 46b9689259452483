// Where the stories happened. The map closes in on them, and nearby ones share a dot.

// Units are degrees. The world ends at 192° east, so that Siberia is whole.
const MAP = { west: -168, aspect: 1.7, leastWidth: 40, margin: 1.15, cells: 36, countries: 6 };

function worldMap(places, view) {
  const points = places
    .filter((place) => stories.latitude[place] != null)
    .map((place) => {
      const longitude = stories.longitude[place];
      return { x: longitude < MAP.west ? longitude + 360 : longitude, y: -stories.latitude[place], place };
    });
  if (!points.length) return [];
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => extent(points, axis));
  const width = MAP.margin * Math.max(MAP.leastWidth, right - left, (bottom - top) * MAP.aspect);
  const height = width / MAP.aspect;
  const cell = width / MAP.cells;
  const groups = [...Map.groupBy(points, ({ x, y }) => Math.round(x / cell) * 1000 + Math.round(y / cell)).values()];
  groups.sort((one, other) => other.length - one.length);
  const countriesOf = (some) => commonestFirst(tally(some.map((place) => stories.country[place])));
  const addressIn = (country) => addressOf({ ...view, story: null, anchor: null, country });

  function dot(group) {
    const mean = (axis) => group.reduce((sum, point) => sum + point[axis], 0) / group.length;
    const [[country]] = countriesOf(group.map(({ place }) => place));
    const radius = cell * Math.max(0.2, Math.sqrt(group.length / Math.max(10, groups[0].length)));
    // The list below has the same links for the keyboard.
    return svg(
      "a",
      { href: addressIn(country), tabindex: -1 },
      svg("title", {}, `${counted(group.length, "story", "stories")} in or near ${countryName(country)}`),
      svg("circle", { cx: mean("x"), cy: mean("y"), r: radius }),
    );
  }

  const viewBox = [(left + right - width) / 2, (top + bottom - height) / 2, width, height].join(" ");
  const entry = ([country, count]) =>
    html("li", {}, html("a", { href: addressIn(country) }, countryName(country)), ` ${number(count)}`);
  return [
    html("h2", {}, "Where it happened"),
    svg("svg", { viewBox, "aria-hidden": true }, svg("use", { href: "#land" }), groups.map(dot)),
    html("ul", {}, countriesOf(places).slice(0, MAP.countries).map(entry)),
    html(
      "p",
      { class: "note" },
      `${number(points.length)} of ${counted(places.length, "story", "stories")} on the map. `,
      "Coasts from Natural Earth, places from GeoNames (CC BY 4.0).",
    ),
  ];
}

function extent(points, axis) {
  let [least, most] = [Infinity, -Infinity];
  for (const point of points) [least, most] = [Math.min(least, point[axis]), Math.max(most, point[axis])];
  return [least, most];
}
