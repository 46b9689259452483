// When the articles of the largest stories were published: a row a story, on one scale of time.

const TIMELINE = { stories: 6, columns: 48, width: 320, height: 22, largestDot: 9 };

function timeline(places) {
  const rows = [];
  for (const place of Uint32Array.from(places).sort()) {
    if (rows.length === TIMELINE.stories || stories.size[place] < 2) break;
    const minutes = articles.minute.slice(starts[place], starts[place + 1]).filter((minute) => minute != null);
    if (minutes.length) rows.push({ place, minutes: Int32Array.from(minutes).sort() });
  }
  const first = Math.min(...rows.map(({ minutes }) => minutes[0]));
  const last = Math.max(...rows.map(({ minutes }) => minutes.at(-1)));
  if (!(last > first)) return [];

  const { columns, width, height, largestDot } = TIMELINE;
  const columnOf = (minute) => Math.round(((minute - first) / (last - first)) * columns);
  const x = (column) => largestDot + (column / columns) * (width - 2 * largestDot);
  for (const row of rows) row.counts = tally(row.minutes.map(columnOf));
  const most = Math.max(5, ...rows.flatMap(({ counts }) => [...counts.values()]));

  function drawn({ place, minutes, counts }) {
    const text = night.texts[place][stories.headline[place] ?? stories.event[place]];
    const span = `From ${timeInWords(minutes[0])} to ${timeInWords(minutes.at(-1))}`;
    const y = height / 2;
    return html(
      "li",
      {},
      html("a", { href: addressOf({ story: stories.id[place] }), dir: "auto" }, decode(text)),
      html("span", {}, number(stories.size[place])),
      svg(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, role: "img" },
        svg("title", {}, span),
        svg("path", { d: `M0 ${y}H${width}` }),
        [...counts].map(([column, count]) =>
          svg("circle", { cx: x(column), cy: y, r: Math.max(2, largestDot * Math.sqrt(count / most)) }),
        ),
      ),
    );
  }

  return [
    html("h2", {}, "The largest stories over time"),
    html("ol", {}, rows.map(drawn)),
    html("p", { class: "scale" }, html("span", {}, timeInWords(first)), html("span", {}, timeInWords(last))),
  ];
}
