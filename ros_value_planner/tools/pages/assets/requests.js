// Draws each request at the chosen moment: what was understood, and the result.

const PHASE_LOOKS = { met: "good", feasible: "good", answered: "good", standing: "good", unclear: "warn", undecided: "warn", conflict: "warn", cancelled: "faint" };
const UNITS = { energy: (amount) => `${amount} kWh`, water: (amount) => `${amount} l of water` };

const usesText = (uses) =>
  Object.entries(uses)
    .map(([name, amount]) => [name, Number(fixed(amount))])
    .map(([name, amount]) => (Object.hasOwn(UNITS, name) ? UNITS[name](amount) : `${plain(name)} ${amount}`))
    .join(" · ");
const isFiring = (request) => request.order && request.phase !== "standing";
const sourceOf = (request) => (isFiring(request) ? ` from standing order ${request.order}` : request.speaker ? ` from ${request.speaker}` : "");
const wordsOf = (request) => (request.text ? `“${request.text}”` : "in the structured form");

// `controls` act on the present, so they are not shown for a status that is out of date.
function requestView(run, request, controls) {
  const history = run.requests.get(request.id);
  const act = request === history.at(-1) && controls;
  // A reply is to the speaker's last request. A question that was only answered does not count.
  const isLater = (other) => other.speaker === request.speaker && other.text && !isFiring(other) && other.phase !== "answered" && Number(other.id) > Number(request.id);
  const isFollowedUp = [...run.requests.values()].some((statuses) => isLater(statuses.at(-1)));
  const canAskAgain = act && request.outcome && request.text && !isFollowedUp && !isFiring(request);
  const isConfirmation = request.phase === "unclear" && request.offer && request.offer === request.detail;
  const replyButton = () => button("Reply in words", () => act.reply(request));
  const button = (label, onclick, look = "") => html("button", { class: look, onclick }, label);
  const buttons = (...all) => html("div", { class: "buttons" }, all);
  const look = request.outcome ? (PHASE_LOOKS[request.phase] ?? "bad") : "";
  const stateOf = (subtask) => (subtask.done ? "done" : !request.outcome && request.begun.includes(subtask.name) ? "running" : "");
  const subtasks = request.subtasks.map((subtask) =>
    html("li", { class: stateOf(subtask), title: subtask.goal }, subtask.description || subtask.name),
  );
  const questions = request.questions.map(({ text, options }) =>
    html(
      "div",
      { class: "warning" },
      html("p", {}, text),
      canAskAgain && buttons(options.map((option) => button(option, () => act.askAgain(request, [option], []))), replyButton()),
    ),
  );
  const isDetailBelow = isConfirmation || request.detail === request.questions.map(({ text }) => text).join(" ");
  const calls = history.filter((status) => status.t <= request.t).flatMap((status) => status.calls);
  return html(
    "article",
    { class: "request" },
    html(
      "div",
      { class: "request-head" },
      html("span", { class: `pill ${look}` }, plain(request.phase)),
      html("small", {}, `request ${request.id}${sourceOf(request)} · ${run.since(history[0].t)} into the run`),
      act && ["working", "keeping"].includes(request.phase) && button("Cancel request", () => act.cancel(request)),
    ),
    html("p", { class: "words" }, wordsOf(request)),
    !isDetailBelow && html("p", { class: look || "faint" }, request.detail),
    questions,
    request.offer && html(
      "div",
      { class: "warning" },
      html("p", {}, html("b", {}, isConfirmation ? "The robot asks: " : "Offer: "), request.offer),
      canAskAgain && buttons(button(isConfirmation ? "Yes" : "Accept the offer", () => act.askAgain(request, [], [request.offer]), "primary"), replyButton()),
    ),
    subtasks.length > 0 && [heading("To do"), html("ul", { class: "steps subtasks" }, subtasks)],
    bullets("To keep", request.constraints.map((constraint) => constraint.says ?? constraint.kind)),
    bullets("Not understood", request.not_understood, "warn"),
    bullets("In conflict", request.conflict.every((part) => request.detail.includes(part)) ? [] : request.conflict),
    bullets("Not met", request.unmet, "bad"),
    bullets("Notes", request.notes, "faint"),
    Object.keys(request.used).length > 0 && [heading("Used"), html("p", {}, usesText(request.used))],
    calls.length > 0 && [heading("Model calls"), modelCalls(calls)],
  );
}

function drawRequests(run, time, controls) {
  byId("requests-card").hidden = !run.requests.size;
  const requests = run.requestsAt(time).reverse();
  const open = requests.filter((request) => !request.outcome);
  byId("request-count").textContent = requests.length ? `${open.length} open, of ${requests.length}` : "";
  const states = requests.map((request) => [request.id, run.requests.get(request.id).indexOf(request)]);
  // The newest request is always first, because it may have a question.
  const ordered = [...new Set([...requests.slice(0, 1), ...open, ...requests])];
  redrawIfChanged("requests", `${run.serial} ${run.start} ${run.all("request").length} ${states} ${!controls}`, () =>
    ordered.length ? ordered.map((request) => requestView(run, request, controls)) : hint("Nothing has been asked yet."),
  );
}
