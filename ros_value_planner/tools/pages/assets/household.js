// Draws the diary, and what the robot has learnt about the household.

function dayView(day, isLatest) {
  return html(
    "details",
    isLatest ? { class: "day", open: "" } : { class: "day" },
    html("summary", {}, day.date && html("b", {}, `${day.date}: `), day.summary),
    html("ol", {}, day.entries.map(({ time, text }) => html("li", {}, html("span", { class: "number" }, time), html("span", {}, text)))),
  );
}

// The diary is always shown whole, wherever the slider is.
function drawDiary(run) {
  const diary = run.all("diary").at(-1);
  const days = diary?.days ?? [];
  byId("diary-card").hidden = !days.length;
  redrawIfChanged("diary", diary, () => days.map((day) => dayView(day, day === days.at(-1))).reverse());
}

function preferenceView(preference, controls) {
  return html(
    "li",
    {},
    html("span", {}, `${preference.says}. `, html("small", {}, preference.evidence)),
    controls && html("button", { onclick: () => controls.forget(preference) }, "Forget"),
  );
}

// The live page shows the present preferences, because its buttons act on those.
function drawPreferences(run, time, controls) {
  const all = run.all("preferences");
  const shown = controls || time >= (run.end ?? 0) ? all.at(-1) : run.at("preferences", time);
  const preferences = shown?.preferences ?? [];
  byId("learnt-card").hidden = !controls && !all.some((entry) => entry.preferences.length);
  for (const button of byId("opinions").querySelectorAll("button")) button.disabled = !controls;
  redrawIfChanged("learnt", JSON.stringify([preferences, !controls]), () =>
    preferences.length ? html("ul", {}, preferences.map((each) => preferenceView(each, controls))) : hint("Nothing has been learnt yet."),
  );
}
