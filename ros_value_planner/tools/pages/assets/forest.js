// A coordination of the open requests: its timetable, feedback, concessions and behaviour trees.

const TIMETABLE_TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 1440, 2880, 10080, 43200, 129600].map((minutes) => 60 * minutes);
const DAY_SECONDS = 86400;
const MOST_TIMETABLE_TICKS = 5;
const NODE_LOOKS = { success: "done", failure: "failed", running: "running" };
// The earlier coordination that the user stepped back to. It is shown until the slider moves.
const stepped = { forest: null, moment: null };

const timeOfDay = (seconds) => `${twoDigits((Math.round(seconds / 60) / 60) % 24)}:${twoDigits(Math.round(seconds / 60) % 60)}`;
const spanText = (first, last) => `${timeOfDay(first.start)}–${timeOfDay(last.end)} ${first.day}`.trim();

// A subtask's full name is REQUEST_ID/NAME. A subtask that was dropped is only in an earlier
// status.
function subtaskTitle(run, name) {
  const id = name.split("/")[0];
  const subtasks = (run.requests.get(id) ?? []).flatMap((request) => request.subtasks);
  return subtasks.find((subtask) => `${id}/${subtask.name}` === name)?.description || name || "the robot";
}

function placed(element, left, width) {
  element.style.left = `${100 * left}%`;
  if (width !== undefined) element.style.width = `${100 * width}%`;
  return element;
}

function spanOf(forest) {
  // A timetable of another day begins with its first stage, so that its bars can be seen.
  const isAnotherDay = forest.stages.length > 0 && forest.stages.every((stage) => stage.day);
  const from = Math.min(isAnotherDay ? Infinity : forest.clock, ...forest.stages.map((stage) => stage.start));
  const length = Math.max(60, ...forest.stages.map((stage) => stage.end - from));
  return { from, length, share: (clock) => (clock - from) / length };
}

function timetable(run, forest) {
  const { from, length, share } = spanOf(forest);
  const tick = TIMETABLE_TICKS.find((seconds) => length / seconds < MOST_TIMETABLE_TICKS) ?? length;
  const ticks = [];
  for (let clock = Math.ceil((from - 1) / tick) * tick; clock <= from + length; clock += tick) ticks.push(clock);
  const tickText = (clock) => (tick < DAY_SECONDS ? timeOfDay(clock) : `+${Math.floor(clock / DAY_SECONDS) - Math.floor(forest.clock / DAY_SECONDS)} d`);
  const bar = (stage) => {
    const title = `${spanText(stage, stage)} ${stage.description}\n${stage.steps.join("\n")}`;
    const onclick = () => fill(byId("stage"), html("pre", {}, title));
    return placed(html("div", { class: stage.wait ? "stage wait" : "stage", title, onclick }), share(stage.start), (stage.end - stage.start) / length);
  };
  const rows = [...new Set(forest.stages.map((stage) => stage.subtask))].map((name) => {
    const own = forest.stages.filter((stage) => stage.subtask === name);
    return [
      html("div", {}, name ? subtaskTitle(run, name) : own[0].description, " ", html("small", { class: "number" }, spanText(own[0], own.at(-1)))),
      html("div", { class: "track" }, ticks.map((clock) => placed(html("i"), share(clock))), own.map(bar), html("b", { class: "moment" })),
    ];
  });
  const axis = html("div", { class: "ticks" }, ticks.map((clock) => placed(html("small", {}, tickText(clock)), share(clock))));
  const hasWait = forest.stages.some((stage) => stage.wait);
  return [
    heading("Timetable"),
    html("div", { class: "timetable" }, rows, html("div"), axis),
    hasWait && hint("In a lighter bar an appliance works, and the robot is free."),
    html("div", { id: "stage" }),
  ];
}

function treeView(run, tree) {
  const nodes = tree.nodes.map((node) => {
    const row = html("li", { class: NODE_LOOKS[node.status] ?? "", title: node.status || "not ticked" }, html("b", {}, node.name), " ", html("span", {}, node.note));
    row.style.marginLeft = `${14 * node.depth}px`;
    return row;
  });
  const chosen = tree.chosen ? html("span", { class: "faint" }, tree.chosen) : html("span", { class: "bad" }, "no subplan");
  return html("div", { class: "tree" }, html("p", {}, html("b", {}, subtaskTitle(run, tree.subtask)), " ", chosen), html("ul", { class: "steps" }, nodes));
}

function feedbackView(run, feedback) {
  const rounds = [...new Set(feedback.map((entry) => entry.round))].map((round) => {
    const told = feedback.filter((entry) => entry.round === round).map((entry, index, all) => [
      entry.violation !== all[index - 1]?.violation && html("p", { class: "warn" }, entry.violation),
      html("p", {}, html("b", {}, subtaskTitle(run, entry.tree)), `: ${entry.demand} → `, html("span", { class: entry.answer ? "good" : "bad" }, entry.answer || "it cannot")),
    ]);
    return [html("small", {}, `round ${round}`), html("div", {}, told)];
  });
  return html("div", { class: "feedback" }, rounds);
}

function forestView(run, forest) {
  const concessions = forest.concessions.map(({ says, cost }) => [says, fixed(cost)]);
  const about = [`At ${timeOfDay(forest.clock)}`, `${forest.rounds} round${forest.rounds === 1 ? "" : "s"}`, usesText(forest.uses)];
  return [
    html("h3", {}, forest.cause),
    hint(present(about).join(" · ")),
    forest.fault && html("p", { class: "bad" }, `${forest.is_cut_short ? "The search gave up" : "No joint plan"}: ${forest.fault}`),
    bullets("In conflict", forest.conflict),
    concessions.length > 0 && [heading("Concessions"), table(["the cheapest first", "#cost"], concessions)],
    forest.stages.length > 0 && timetable(run, forest),
    heading("The coordinator's feedback"),
    forest.feedback.length ? feedbackView(run, forest.feedback) : hint("It gave none."),
    forest.trees.length > 0 && [heading("Behaviour trees"), html("div", { class: "trees" }, forest.trees.map((tree) => treeView(run, tree)))],
  ];
}

function drawForest(run, time) {
  const forests = run.all("forest");
  const latest = indexAt(forests, time);
  if (stepped.moment !== page.moment || !forests.includes(stepped.forest)) stepped.forest = null;
  const index = stepped.forest ? forests.indexOf(stepped.forest) : latest;
  const forest = forests[index];
  byId("forest-count").textContent = forest ? `${index + 1} of ${latest + 1}` : "";
  for (const [id, to] of [["earlier", index - 1], ["later", index + 1]]) {
    byId(id).disabled = to < 0 || to > latest;
    byId(id).onclick = () => {
      Object.assign(stepped, { forest: to < latest ? forests[to] : null, moment: page.moment });
      draw();
    };
  }
  redrawIfChanged("forest", forest ?? null, () => (forest ? forestView(run, forest) : hint("Nothing has been planned yet.")));
  const share = forest && spanOf(forest).share(forest.clock + time - forest.t);
  for (const cursor of byId("forest").querySelectorAll(".moment")) placed(cursor, share).hidden = share < 0 || share > 1;
}
