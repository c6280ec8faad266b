// What every page's scripts share: elements, and numbers in words. Names reach the page only as text nodes and attributes.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sum = (values) => values.reduce((total, x) => total + x, 0);

function buffer(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return bytes.buffer;
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (...words) => html("p", { class: "note" }, ...words);

function table(headers, rows, attributes = {}) {
  const head = html("tr", {}, ...headers.map((header) => html("th", { scope: "col" }, header)));
  const body = rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, cell))));
  return html("table", attributes, html("thead", {}, head), html("tbody", {}, ...body));
}

// As in reports/formats.py, a chance never rounds to a certainty unless it is one.
function chance(p, certain = false) {
  if (!Number.isFinite(p)) return "–";
  if (certain && (p === 0 || p === 1)) return `${100 * p}%`;
  return p > 0.99 ? ">99%" : p < 0.01 ? "<1%" : `${Math.round(100 * p)}%`;
}
const lead = (x, tags = ["D", "R"], digits = 1) => (x === null ? "" : Math.abs(x) < 0.05 ? "Even" : `${tags[+(x < 0)]}+${Math.abs(x).toFixed(digits)}`);
const percent = (share, digits = 0) => (share === null ? "" : `${(100 * share).toFixed(digits)}%`.replace("-", "−"));
const thousands = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${thousands(n)} ${noun}${n === 1 ? "" : "s"}`;
const plainly = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const dateWords = (time, parts) => new Date(time).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });
const longDate = (time) => dateWords(time, { day: "numeric", month: "long", year: "numeric" });
