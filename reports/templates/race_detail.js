// One race's charts and explanation. Names reach the page only as text nodes.
const raceDetail = (() => {
  const data = JSON.parse(document.getElementById("details").textContent);
  const [W, H, LEFT, RIGHT, TOP, BOTTOM] = [380, 190, 46, 366, 10, 166];
  const SHOWN_POLLS = 8;

  const fill = (node, attributes, children) => {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  };
  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
  const scale = (low, high, from, to) => (x) => from + ((x - low) / (high - low || 1)) * (to - from);
  const lead = (x) => (x === 0 ? "Even" : `${x > 0 ? "D" : "R"}+${Math.abs(x)}`);
  const lastYear = +data.dates.at(-1).slice(0, 4);
  const short = (time) => new Date(time).toLocaleDateString("en-US", { month: "short", timeZone: "UTC", [new Date(time).getUTCFullYear() === lastYear ? "day" : "year"]: "numeric" });
  const party = (x) => (x > 0 ? "var(--dem)" : x < 0 ? "var(--rep)" : "var(--grey)");
  const label = (x, y, text, anchor) => svg("text", { x, y, "text-anchor": anchor, "font-size": 11, fill: "var(--grey)" }, text);
  const rule = (x1, y1, x2, y2, strong) => svg("line", { x1, y1, x2, y2, stroke: strong ? "var(--ink)" : "var(--faint)" });

  function ticks(low, high) {
    const step = [2, 5, 10, 20, 50].find((size) => (high - low) / size <= 6) ?? 100;
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => (first + k) * step);
  }

  const section = (title, note, ...content) => html("div", {}, html("h4", {}, title), html("p", { class: "note" }, note), ...content);
  const chart = (title, note, marks) => section(title, note, svg("svg", { viewBox: `0 0 ${W} ${H}`, role: "img", "aria-label": `${title}. ${note}` }, ...marks));

  function table(headers, rows, hasTotal) {
    const cells = (tag, row) => row.map((cell) => html(tag, {}, cell));
    const body = rows.map((row, k) => html("tr", hasTotal && k === rows.length - 1 ? { class: "total" } : {}, ...cells("td", row)));
    return html("table", {}, html("thead", {}, html("tr", {}, ...cells("th", headers))), html("tbody", {}, ...body));
  }

  function pollChart(race) {
    const days = data.dates.map(Date.parse);
    const polls = race.polls.filter(([, end]) => Date.parse(end) >= days[0]);
    const values = [...race.band.flat().filter((x) => x !== null), ...polls.map((poll) => poll[2])];
    const [low, high] = [Math.min(...values) - 1.5, Math.max(...values) + 1.5];
    const [x, y] = [scale(days[0], days.at(-1), LEFT, RIGHT), scale(low, high, BOTTOM, TOP)];
    const [lower, mean, upper] = race.band.map((path) => path.flatMap((v, k) => (v === null ? [] : `${x(days[k])},${y(v)}`)));
    const months = [];
    for (const day = new Date(days[0]); day.setUTCMonth(day.getUTCMonth() + 1, 1) <= days.at(-1); ) {
      months.push(label(x(+day), H - 6, short(+day), "middle"));
    }
    return chart("Polls and the forecast", "Dots are polls. The line is each day’s forecast, in its 80% band.", [
      svg("polygon", { points: [...lower, ...upper.reverse()].join(" "), fill: "#c9ced6", opacity: 0.5 }),
      ...ticks(low, high).flatMap((v) => [rule(LEFT, y(v), RIGHT, y(v), v === 0), label(LEFT - 6, y(v) + 4, lead(v), "end")]),
      svg("polyline", { points: mean.join(" "), fill: "none", stroke: "var(--ink)", "stroke-width": 2 }),
      ...polls.map(([name, end, v]) => svg("circle", { cx: x(Date.parse(end)), cy: y(v), r: 3, fill: party(v), opacity: 0.65 }, svg("title", {}, `${name}, ${end}: ${lead(v)}`))),
      ...months,
    ]);
  }

  function distribution(race) {
    const margins = data.curve[0].map((z) => race.mean + race.sd * z);
    const [x, y] = [scale(margins[0], margins.at(-1), 20, RIGHT), scale(0, Math.max(...data.curve[1]), BOTTOM, TOP)];
    const halves = [1, -1].map((side) => {
      const edge = (v) => x(side * Math.max(side * v, 0));
      const outline = margins.map((v, k) => `${edge(v)},${y(data.curve[1][k])}`);
      return svg("polygon", { points: [`${edge(margins[0])},${BOTTOM}`, ...outline, `${edge(margins.at(-1))},${BOTTOM}`].join(" "), fill: party(side), opacity: 0.75 });
    });
    const axis = ticks(margins[0], margins.at(-1)).flatMap((v) => [rule(x(v), TOP, x(v), BOTTOM + 4, v === 0), label(x(v), H - 6, lead(v), "middle")]);
    return chart("The margin’s distribution", "Taller outcomes are likelier.", [...axis, ...halves]);
  }

  function pollTable(race) {
    const rows = race.polls.map(([name, end, v, adjusted, weight]) => [name, short(Date.parse(end)), lead(v), adjusted, weight]);
    const list = (part) => table(["Pollster", "Ended", "Poll", "Adjusted", "Weight"], part);
    const rest = rows.length > SHOWN_POLLS ? [html("details", {}, html("summary", {}, `${rows.length - SHOWN_POLLS} more of its ${race.n_polls} polls`), list(rows.slice(SHOWN_POLLS)))] : [];
    return section("Its polls, by weight", "Adjusted for the pollster’s past lean, sponsor, population and how polls usually err.", list(rows.slice(0, SHOWN_POLLS)), ...rest);
  }

  return (id) => {
    const race = data.races[id];
    if (!race) return html("p", {}, "There is no margin to explain: the race has no contest between the parties, or no forecast.");
    const optional = (rows, make) => (rows.length ? [make()] : []);
    return html("div", { class: "grid" },
      pollChart(race),
      distribution(race),
      section("Where the margin comes from", "Points add up to the forecast; plus favours the Democrat.", table(["Part", "Says", "Weight", "Points"], race.parts, true), html("p", {}, race.flip)),
      ...optional(race.polls, () => pollTable(race)),
      ...optional(race.fundamentals, () => section("The fundamentals", `As a pseudo-poll they are worth ${race.weight} polls of 600 voters.`, table(["Term", "Points"], race.fundamentals))),
      ...optional(race.borrowed, () => section("Borrowed from other races", "Their polls hint at errors that this race shares.", table(["Source", "Points"], race.borrowed))),
      section("Where the uncertainty comes from", `The margin’s standard deviation is ${race.sd.toFixed(1)} points.`, table(["Term", "Share"], race.uncertainty)),
    );
  };
})();
