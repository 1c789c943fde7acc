// What the robot is doing at the chosen moment, why, and what comes next.

const STEPS_BEHIND = 2;
const STEPS_SHOWN = 7;
const AGENDA_SHOWN = 5;
const WORDS_SHOWN = 160;

function chips(run, chosen) {
  const kinds = [["gains", "+", ""], ["averted", "", " saved"], ["costs", "−", ""]];
  const all = kinds.flatMap(([kind, sign, suffix]) =>
    Object.entries(chosen?.[kind] ?? {}).map(([name, { amount }]) =>
      html("span", { class: "chip", colour: run.colour(name) }, `${plain(name)} ${sign}${fixed(amount)}${suffix}`),
    ),
  );
  return all.length > 0 && html("div", { class: "chips" }, all);
}

// Work that resumes after an interruption shows its plan again. Its steps are counted from its
// first start.
function planOf(run, span, time) {
  const plans = run.all("plan");
  let found;
  for (let index = indexAt(plans, time); index >= 0 && plans[index].t >= span.began; index--) {
    if (plans[index].subgoal !== span.subgoal) continue;
    if (found && `${found.steps}` !== `${plans[index].steps}`) break;
    found = plans[index];
  }
  return found;
}

function progress(run, plan, status, time) {
  const events = run.all("event");
  const states = plan.steps.map(() => "");
  for (const event of events.slice(indexAt(events, plan.t) + 1, indexAt(events, time) + 1)) {
    if (event.subgoal !== plan.subgoal || plan.steps[event.step - 1] !== event.action) continue;
    if (event.what === "step_skipped" || event.outcome === "succeeded") states[event.step - 1] = "done";
    else if (event.outcome === "failed") states[event.step - 1] = "failed";
  }
  for (const action of status?.running ?? []) {
    const index = plan.steps.findIndex((step, i) => step === action && states[i] !== "done");
    if (index >= 0) states[index] = "running";
  }
  const done = states.filter((state) => state === "done").length;
  const first = Math.max(0, Math.min(done - STEPS_BEHIND, states.length - STEPS_SHOWN));
  const steps = plan.steps.map((step, i) => html("li", { class: states[i] }, step.slice(1, -1)));
  return [
    heading(`Plan: ${done} of ${states.length} steps`),
    meter(done / states.length),
    html("ol", { class: "steps" }, steps.slice(first, first + STEPS_SHOWN)),
  ];
}

function drawNow(run, time, home) {
  const status = run.at("status", time);
  const span = run.subgoals[indexAt(run.subgoals, time)];
  const isPaused = span?.outcome === "interrupted" && status?.subgoals[0] === span.subgoal;
  const isAtWork = span && (isPaused || !(span.end <= time));
  const latest = run.at("decision", time);
  const open = run.requestsAt(time).filter((request) => ["working", "keeping"].includes(request.phase));
  // A stage of a request has no decision, and the agenda of an earlier decision is out of date.
  const isAsked = span?.requested && (isAtWork || !(latest?.t >= span.t));
  const decision = isAtWork ? run.decisionById.get(span.decision) : isAsked ? undefined : latest;
  const plan = isAtWork && planOf(run, span, time);
  const later = ((!isAsked && latest?.agenda) || []).slice(isAtWork && decision !== latest ? 0 : 1);
  const isThinking = status?.activity === "thinking" && !isAtWork;
  const isOver = run.isOver && time >= run.end;
  let title = isAtWork ? span.subgoal : decision && (decision.agenda[0] ?? "wait");
  let reason = decision?.reason ?? (isAtWork ? span.purpose : "");
  const isInHand = (subtask) => isAtWork && span.requested && subtask.description === span.subgoal;
  const owner = open.find((request) => request.subtasks.some(isInHand));
  const asked = open.flatMap((request) => request.subtasks).filter((subtask) => !subtask.done && !isInHand(subtask));
  if (owner) reason = `For request ${owner.id}, ${clipped(wordsOf(owner), WORDS_SHOWN)}`;
  if (!isAtWork && !decision && (isAsked || open.length)) title = asked.length ? "waiting for the next stage" : "wait";
  if (isThinking) [title, reason] = ["deciding what to do next", ""];
  if (isOver) [title, reason] = ["the run has ended", "Move the slider below to see any moment."];
  const [trouble, search] = [run.at("recovery", time), run.at("searching", time)];
  const running = (status?.subgoals ?? []).filter((text) => text !== title);
  const hour = status && (status.hour + Math.max(0, time - status.t)) % 86400;
  byId("hour").textContent = present([
    status && `${twoDigits(hour / 3600)}:${twoDigits((hour / 60) % 60)}`,
    Number.isFinite(home?.battery) && `battery ${Math.round(100 * home.battery)}%`,
  ]).join(" · ");
  const counts = ["event", "status", "decision", "plan"].map((kind) => indexAt(run.all(kind), time));
  redrawIfChanged("now", `${run.serial} ${counts} ${open.map((request) => request.t)} ${isOver}`, () => [
    html("h3", {}, title ?? "waiting for the nodes"),
    status?.detail && html("p", { class: "warn" }, status.detail),
    html("p", {}, reason),
    bullets("Unsafe or left on", status?.hazards ?? [], "bad"),
    !isThinking && !isOver && chips(run, decision?.chosen),
    plan?.steps?.length > 0 && progress(run, plan, status, time),
    isAtWork && search?.t >= span.t && [heading("Search"), html("p", {}, search.detail)],
    running.length > 0 && [heading("To go back to"), running.map((text) => html("p", {}, text))],
    isAtWork && trouble?.t >= span.t && [heading("Recovery"), html("p", { class: "warn" }, recoveryText(trouble))],
    !isOver && bullets("Asked for, and still to do", asked.map((subtask) => subtask.description)),
    later.length > 0 && !isOver && [
      heading("Agenda"),
      html("ol", {}, later.slice(0, AGENDA_SHOWN).map((entry) => html("li", {}, entry))),
      later.length > AGENDA_SHOWN && hint(`and ${later.length - AGENDA_SHOWN} more`),
    ],
  ]);
}
