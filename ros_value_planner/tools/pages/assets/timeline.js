// Subgoals, actions, faults and recoveries along the time axis, which the value chart shares.

const TICKS = [5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14400, 43200, 86400];

function axisFor(svg, run, time, left, height) {
  const width = Math.max(svg.clientWidth, left + 50);
  const length = Math.max(1, Math.min(Number(byId("zoom").value), run.end - run.start));
  const from = Math.max(run.start, Math.min(time - length / 2, run.end - length));
  const scale = (width - left - 8) / length;
  const x = (t) => left + Math.max(0, Math.min(length, t - from)) * scale;
  const tick = TICKS.find((seconds) => seconds * scale >= 62) ?? length;
  const grid = [];
  for (let t = Math.ceil((from - run.start) / tick) * tick; t <= from + length - run.start; t += tick) {
    const at = x(run.start + t);
    grid.push(shape("line", { class: "grid", x1: at, x2: at, y1: 0, y2: height - 16 }));
    const anchor = at > width - 24 ? "end" : "middle";
    grid.push(shape("text", { class: "axis", x: at, y: height - 3, "text-anchor": anchor }, clock(t)));
  }
  svg.setAttribute("height", height);
  svg.onclick = (event) => seek(from + (event.clientX - svg.getBoundingClientRect().left - left) / scale);
  const cursor = shape("line", { class: "cursor", x1: x(time), x2: x(time), y1: 0, y2: height - 16 });
  return { x, from, to: from + length, grid, cursor };
}

// Returns the marks that are in view. Of marks that would overlap, only one is kept.
function visible(marks, axis) {
  const byPixel = new Map();
  for (const mark of marks) {
    if ((mark.end ?? mark.t) < axis.from || mark.t > axis.to) continue;
    const pixel = `${Math.round(axis.x(mark.t))} ${Math.round(axis.x(mark.end ?? mark.t))}`;
    if (byPixel.get(pixel)?.outcome !== "failed") byPixel.set(pixel, mark);
  }
  return [...byPixel.values()];
}

function showDetailsHandler(run, mark, text) {
  return () => {
    const calls = mark.skill ? run.all("call").filter((call) => call.skill === mark.skill) : [];
    const said = calls.map((call) => html("pre", {}, `${call.name}\nsent: ${call.request}\nresult: ${call.result}`));
    fill(byId("mark"), html("p", {}, `${run.since(mark.t)} ${text}`), said, modelCalls(mark.calls ?? []));
  };
}

function drawTimeline(run, time) {
  const svg = byId("timeline");
  const axis = axisFor(svg, run, time, 72, 122);
  const bar = (mark, y, height, text, colour) => {
    const [x, width] = [axis.x(mark.t), Math.max(1.5, axis.x(mark.end) - axis.x(mark.t))];
    const about = present([text, mark.outcome, mark.detail]).join(" · ");
    const look = { class: `bar ${{ failed: "failed", cancelled: "cancelled" }[mark.outcome] ?? ""}`, colour };
    return [
      shape("rect", { ...look, x, y, width, height, rx: 3, onclick: showDetailsHandler(run, mark, about) }, shape("title", {}, about)),
      width > 36 && shape("text", { class: "label", x: x + 4, y: y + height / 2 + 4 }, clipped(text, (width - 6) / 6.6)),
    ];
  };
  const pin = (mark, y, text, colour) => {
    const d = `M${axis.x(mark.t)} ${y - 7}l6 7l-6 7l-6 -7z`;
    return shape("path", { class: "bar", d, colour, onclick: showDetailsHandler(run, mark, text) }, shape("title", {}, text));
  };
  const subgoals = run.subgoals.map((span) => ({ ...span, end: span.end ?? run.end }));
  const steps = run.all("step").map((step) => ({ ...step, t: step.t - (step.seconds ?? 0), end: step.t }));
  // Without a simulator to report its injected faults, each failed step is shown as a fault.
  const faults = run.all("scored").length
    ? run.all("news").filter((news) => news.fault).map((news) => ({ ...news, text: news.text || plain(news.fault) }))
    : run.all("step").filter((step) => step.outcome === "failed").map((step) => ({ ...step, text: step.detail ?? step.action }));
  const lanes = [["subgoals", 17], ["actions", 44], ["faults", 70], ["recoveries", 94]];
  fill(
    svg,
    axis.grid,
    lanes.map(([name, y]) => shape("text", { class: "axis", x: 0, y: y + 1 }, name)),
    visible(subgoals, axis).map((span) => bar(span, 1, 24, (span.subgoal ?? "") + (span.requested ? ", as asked" : ""), run.colourOf(span))),
    visible(steps, axis).map((step) => bar(step, 31, 18, (step.action ?? "").slice(1, -1), "var(--c7)")),
    visible(faults, axis).map((fault) => pin(fault, 66, fault.text, "var(--bad)")),
    visible(run.all("recovery"), axis).map((event) => pin(event, 90, recoveryText(event), "var(--warn)")),
    axis.cursor,
  );
}
