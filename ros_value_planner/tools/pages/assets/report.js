// Starts the report.

const { entries, summary } = JSON.parse(byId("data").textContent);
const hasRun = "subgoals" in summary;
document.body.className = hasRun ? "report" : "report no-run";
document.title = `${summary.bag} · Value planner`;
entries.forEach((entry) => page.run.add(entry));
page.run.add({ kind: "diary", t: 0, days: summary.diary ?? [] });

byId("subtitle").textContent = present([
  summary.bag,
  summary.persona && `persona ${summary.persona}`,
  summary.robot && `robot ${summary.robot}`,
  hasRun && `model ${summary.model.name}`,
]).join(" · ");
function extent() {
  const total = Object.values(summary.topics).reduce((sum, topic) => sum + topic.count, 0);
  const span = total ? ` over ${fixed((summary.last_ns - summary.first_ns) / 1e9, 1)} s` : "";
  return `${total} messages${span}, in ${summary.files.join(", ")}`;
}

const warning = (label, look = "warning") => (text) => html("p", { class: look }, html("b", {}, `${label}: `), text);
fill(
  byId("warnings"),
  page.run.openAlerts.map((alert) => alert.text).map(warning("Open at the end", "warning alert")),
  (page.run.all("status").at(-1)?.hazards ?? []).map(warning("Unsafe at the end", "warning alert")),
  summary.flaws.map(warning("Partial")),
  (summary.missing ?? []).map(warning("Missing")),
  summary.notes.map(warning("Note")),
  !hasRun && warning("Note")(`this bag has none of the planner's topics. It has ${extent()}.`),
);
drawTopics(summary.topics);
if (hasRun) {
  drawFigures(page.run, summary);
  drawMatrix(summary.error_matrix);
  drawFailures(page.run, summary.failures);
  drawTimeSpent(summary.time);
  page.moment = page.run.subgoals[0]?.t ?? null;
  page.onDraw = (time) => {
    const status = page.run.at("status", time);
    showActivity(status?.activity ?? "");
    drawOpenAlerts(status);
  };
  draw();
}
