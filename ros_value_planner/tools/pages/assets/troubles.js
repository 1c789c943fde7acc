// Draws the recoveries and fallbacks. In a report, it also draws the error matrix and the root
// causes.

function recoveryText(event) {
  const diagnosis = event.error ? ` (${plain(event.error)})` : "";
  return `${event.detail ?? ""}${diagnosis} → ${event.remedies?.[0].description ?? ""}`;
}

function drawRecoveries(run) {
  const entries = ["recovery", "fallback", "looped"].flatMap((kind) => run.all(kind));
  const words = (entry) => {
    if (entry.kind === "fallback") return [html("b", { class: "warn" }, "fallback "), `${entry.node}: ${entry.text}`];
    if (entry.what === "looped") return [html("b", { class: "warn" }, "loop "), `${entry.subgoal}: ${entry.detail}`];
    return [html("b", {}, `${plain(entry.remedies?.[0].remedy ?? "")} `), recoveryText(entry)];
  };
  redrawIfChanged("recoveries", `${run.serial} ${run.start} ${entries.length}`, () => {
    const rows = entries.sort((a, b) => b.t - a.t).map((entry) => momentRow(run, entry.t, ...words(entry)));
    return rows.length ? rows : hint("Nothing has gone wrong.");
  });
}

function drawMatrix(matrix) {
  const columns = Object.keys(Object.values(matrix)[0] ?? {});
  const rows = Object.entries(matrix).map(([error, row]) => [
    plain(error),
    ...columns.map((name) => (row[name] ? html("b", {}, `${row[name]}`) : html("span", { class: "faint" }, "·"))),
  ]);
  fill(byId("matrix"), table(["error", ...columns.map((name) => `#${plain(name)}`)], rows));
}

function drawFailures(run, failures) {
  const rows = failures.map((failure) =>
    momentRow(
      run,
      run.start + failure.time - 0.001,
      html("b", {}, failure.subgoal),
      html("p", {}, html("span", { class: "bad" }, plain(failure.root_cause)), ` ${failure.detail}`),
      failure.tried.length > 0 && hint(`Tried: ${failure.tried.map(plain).join(", ")}`),
      failure.injected && hint(`The simulator injected: ${plain(failure.injected)}`),
    ),
  );
  fill(byId("failures"), rows.length ? rows : hint("No subgoal failed."));
}
