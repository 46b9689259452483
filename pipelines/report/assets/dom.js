// Builds elements and phrases. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A <details> whose content is built when it is first opened.
function foldable(label, content, isOpen = false) {
  const details = html("details", { open: isOpen }, html("summary", {}, label), isOpen && content());
  if (!isOpen) details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

const MINUTE = 60_000;
const MINUTES_A_DAY = 1440;
const DAY_FORMAT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const CLOCK_FORMAT = new Intl.DateTimeFormat("en-GB", { timeStyle: "short", timeZone: "UTC" });

// An article that gives only its day is stored at midnight.
function timeInWords(minute) {
  const day = DAY_FORMAT.format(minute * MINUTE);
  return minute % MINUTES_A_DAY ? `${day}, ${CLOCK_FORMAT.format(minute * MINUTE)} UTC` : day;
}

const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });
const countryName = (code) => COUNTRIES.of(code);

function tally(values) {
  const counts = new Map();
  for (const value of values) if (value != null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

const commonestFirst = (counts) => [...counts].sort((one, other) => other[1] - one[1]);
