// Helpers that create elements. Text always becomes a text node or an attribute's value, never
// markup.

const byId = (id) => document.getElementById(id);

function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "colour") element.style.setProperty("--colour", value);
    else element.setAttribute(name, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);
const html = (tag, attributes = {}, ...children) =>
  populate(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  populate(document.createElementNS(byId("home").namespaceURI, tag), attributes, children);
const hint = (text) => html("p", { class: "hint" }, text);
const heading = (text) => html("h4", {}, text);
const bullets = (title, texts, look = "") =>
  texts.length > 0 && [heading(title), html("ul", { class: look }, texts.map((text) => html("li", {}, text)))];

function fill(element, ...children) {
  element.replaceChildren();
  populate(element, {}, children);
}

// Redraws the element only if `key` has changed, so that scrolling, selections and open details are
// kept.
function redrawIfChanged(id, key, make) {
  const element = byId(id);
  if (element.shown === key) return;
  element.shown = key;
  fill(element, make());
}

// A column whose title starts with # holds numbers.
function table(titles, rows) {
  const kind = (index) => (titles[index].startsWith("#") ? { class: "number" } : {});
  const head = titles.map((title, index) => html("th", kind(index), title.replace(/^#/, "")));
  const body = rows.map((row) => html("tr", {}, row.map((cell, i) => html("td", kind(i), cell))));
  return html("table", {}, html("tr", {}, head), body);
}

function meter(share, colour) {
  const bar = html("div", colour ? { colour } : {});
  bar.style.width = `${100 * share}%`;
  return html("div", { class: "meter" }, bar);
}

const plain = (name) => String(name).replaceAll("_", " ");
const fixed = (number, digits = 2) => (Number.isFinite(number) ? number.toFixed(digits) : "–");
const signed = (number, digits = 1) => (number > 0 ? "+" : "") + fixed(number, digits);
const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");
const clipped = (text, room) =>
  text.length <= room ? text : room < 3 ? "" : `${text.slice(0, Math.floor(room) - 1)}…`;

function clock(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const hours = whole >= 3600 ? `${Math.floor(whole / 3600)}:` : "";
  return `${hours}${twoDigits((whole / 60) % 60)}:${twoDigits(whole % 60)}`;
}
