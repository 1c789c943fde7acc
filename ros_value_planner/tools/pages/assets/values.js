// Value gained over time, and the persona's weights.

function drawChart(run, time) {
  const [svg, height, top] = [byId("chart"), 226, 8];
  const axis = axisFor(svg, run, time, 34, height);
  const all = run.all(run.gainsKind);
  const inView = all.slice(Math.max(0, indexAt(all, axis.from)), indexAt(all, axis.to) + 1);
  const points = [...new Map(inView.map((entry) => [Math.round(axis.x(entry.t)), entry]))];
  let [low, high] = [0, 1];
  for (const [, { gains }] of points) {
    low = Math.min(low, ...Object.values(gains));
    high = Math.max(high, ...Object.values(gains));
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / factor / power <= 6) ?? 10);
  const y = (gain) => top + ((high - gain) / (high - low)) * (height - 22 - top);
  const rules = [];
  for (let index = Math.ceil(low / step); index * step <= high && rules.length < 20; index++) {
    const level = y(index * step);
    rules.push([
      shape("line", { class: "grid", x1: 34, x2: axis.x(axis.to), y1: level, y2: level }),
      shape("text", { class: "axis", x: 28, y: level + 4, "text-anchor": "end" }, fixed(index * step, step < 1 ? 1 : 0)),
    ]);
  }
  const series = run.dimensions.map((name) => {
    const moves = points.map(([x, { gains }], i) => (i ? `H${x}V` : `M${x} `) + y(gains[name] ?? 0).toFixed(1));
    const line = { class: "series", colour: run.colour(name), d: `${moves.join("")}H${axis.x(axis.to)}` };
    return points.length > 0 && shape("path", line, shape("title", {}, name));
  });
  fill(svg, axis.grid, rules, series, axis.cursor);
  byId("scored-by").textContent = `net of losses, ${run.gainsKind === "scored" ? "by the simulator" : "as the monitor observed"}`;
}

// If `onChange` is given, the weights are sliders and show the current persona.
function drawWeights(run, time, onChange) {
  const [latest, decision] = [run.all("persona").at(-1), run.at("decision", time) ?? run.all("decision")[0]];
  const then = decision && { name: decision.persona, weights: decision.weights };
  const persona = onChange ? (latest ?? then) : (then ?? latest);
  const gains = run.at(run.gainsKind, time)?.gains ?? {};
  const names = Object.keys(persona?.weights ?? {});
  const rows = byId("weights").children;
  const send = () => onChange(Object.fromEntries(names.map((name, i) => [name, Number(rows[i].children[1].value)])));
  byId("persona-name").textContent = persona?.name ?? "";
  redrawIfChanged("weights", JSON.stringify(names), () =>
    names.map((name) =>
      html(
        "label",
        { class: "weight", colour: run.colour(name) },
        html("span", {}, html("i", { class: "dot" }), plain(name)),
        onChange ? html("input", { type: "range", min: 0, max: 1, step: "any", name, onchange: send }) : meter(0),
        html("span", { class: "number faint", title: "weight" }),
        html("b", { class: "number", title: "gained" }),
      ),
    ),
  );
  names.forEach((name, index) => {
    const [, control, share, gain] = rows[index].children;
    const weight = persona.weights[name];
    if (!onChange) control.firstChild.style.width = `${100 * weight}%`;
    else if (control.persona !== persona) [control.persona, control.value] = [persona, weight];
    share.textContent = `${Math.round(100 * weight)}%`;
    gain.textContent = signed(gains[name] ?? 0);
  });
}
