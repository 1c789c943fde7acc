// Draws the configuration. In a report, it also draws the figures, the time spent and the topics.

function drawConfiguration(run) {
  const all = run.all("configuration");
  redrawIfChanged("configuration", `${run.serial} ${all.length}`, () => {
    const nodes = [...new Map(all.map((entry) => [entry.node, entry.parameters]))].sort();
    const parts = nodes.map(([node, parameters]) => {
      const rows = Object.entries(parameters).map(([name, value]) => [name, `${value}`]);
      return html("details", {}, html("summary", {}, node), table(["parameter", "value"], rows));
    });
    return parts.length ? parts : hint("No node has told its configuration.");
  });
}

function drawFigures(run, summary) {
  const succeeded = summary.subgoals.filter((subgoal) => subgoal.outcome === "succeeded").length;
  const figures = [
    ["weighted gain", signed(summary.weighted_gain, 2)],
    ["alignment", fixed(summary.metrics.alignment)],
    ["diversity", fixed(summary.metrics.diversity)],
    ["subgoals done", `${succeeded} of ${summary.subgoals.length}`],
    ["actions", run.all("step").length],
    ["recoveries", run.all("recovery").length],
    ["model calls", summary.model.calls],
    ["fallbacks", summary.fallbacks.length],
    ["robot time", clock(summary.seconds)],
  ];
  const tile = ([name, value]) => html("div", { class: "figure" }, html("b", {}, `${value}`), html("small", {}, name));
  fill(byId("figures"), figures.map(tile));
}

function drawTimeSpent(spent) {
  const total = Object.values(spent).reduce((sum, seconds) => sum + seconds, 0);
  const rows = Object.entries(spent).map(([use, seconds]) =>
    html(
      "div",
      { class: "use" },
      plain(use),
      meter(seconds / total),
      html("span", { class: "number" }, seconds < 600 ? `${fixed(seconds, 1)} s` : clock(seconds)),
      html("span", { class: "number faint" }, `${Math.round((100 * seconds) / total)}%`),
    ),
  );
  fill(byId("time-spent"), total ? rows : hint("The monitor's status was not recorded."));
}

function drawTopics(topics) {
  const rows = Object.entries(topics).map(([name, { type, count }]) => [
    name,
    type.replace("ros_value_planner/msg/", ""),
    count.toLocaleString("en"),
  ]);
  fill(byId("topics"), table(["topic", "type", "#count"], rows));
}
