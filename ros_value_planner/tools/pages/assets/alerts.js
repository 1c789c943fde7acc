// The open alerts, at the top of the page, and the list of all that were raised.

const ALERT_LABELS = { hazard: "Danger", need: "Someone needs help", sensor: "Silent sensor", server: "Missing server" };

const alertLabel = (alert) => `${ALERT_LABELS[alert.kind] ?? "Alert"}: `;

// A screen reader reads the alerts aloud each time they are drawn, so draw them only when they
// change.
function drawOpenAlerts(status) {
  const alerts = status?.alerts ?? [];
  redrawIfChanged("alerts", JSON.stringify(alerts), () =>
    alerts.map((alert) => html("li", {}, html("b", {}, alertLabel(alert)), alert.text)),
  );
}

function drawAlertHistory(run) {
  const ending = (alert) => (alert.cleared === undefined ? "Still open" : `Cleared at ${run.since(alert.cleared)}`);
  const row = (alert) =>
    momentRow(run, alert.t, html("b", { class: "bad" }, alertLabel(alert)), alert.text, hint(ending(alert)));
  byId("alert-history-card").hidden = !run.alerts.length;
  const key = `${run.serial} ${run.start} ${run.alerts.length} ${JSON.stringify(run.openAlerts)}`;
  redrawIfChanged("alert-history", key, () => run.alerts.map(row).reverse());
}
