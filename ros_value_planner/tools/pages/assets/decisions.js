// Every decision, and for the one at the chosen moment: its options, critique and model calls.

function momentRow(run, time, ...children) {
  const when = html("span", { class: "number" }, run.since(time));
  return html("button", { class: "row", onclick: () => seek(time) }, when, html("span", {}, children));
}

function modelCalls(calls) {
  return calls.map((call) => {
    const scored = call.options.map((option, index) => [option, fixed(call.scores[index])]);
    const outcome = call.fault || `${call.tokens} tokens, ${fixed(call.seconds, 1)} s`;
    return html(
      "details",
      {},
      html("summary", call.fault ? { class: "warn" } : {}, `${call.role}: ${outcome}`),
      html("pre", {}, call.prompt),
      scored.length > 0 && table(["answer", "#score"], scored),
      call.reply && html("pre", {}, call.reply),
    );
  });
}

function optionRow(option, fate) {
  return [option.description, fixed(option.rate), option.seconds === null ? "–" : `${option.seconds} s`, fate];
}

function decisionDetail(run, decision) {
  const { chosen, runner_up: rival } = decision;
  const options = decision.options.map((option) =>
    optionRow(option, option.objection || (option.place ? `place ${option.place} on the agenda` : "passed over")),
  );
  if (chosen) options.unshift(optionRow(chosen, html("b", { class: "good" }, "chosen")));
  return [
    html("h3", {}, decision.agenda[0] ?? "wait"),
    hint(`At ${decision.time_of_day}, as ${decision.persona}; method ${decision.method}; model ${decision.model.name}`),
    decision.failure && html("p", { class: "warn" }, `After a failure: ${decision.failure}`),
    html("p", {}, decision.reason),
    chips(run, chosen),
    decision.grounds !== decision.reason && html("p", { class: "faint" }, decision.grounds),
    rival && html("p", { class: "faint" }, `Runner-up: ${rival.description}`),
    bullets("Critique", decision.critique.map(({ point, answer }) => `${point} → ${answer}`)),
    bullets("The household", decision.considerations),
    bullets("Experience", decision.experience),
    bullets("Taken to be true", decision.appraisals.map(({ says, source }) => `${says} (${source})`)),
    bullets("Rejected", decision.model.rejections),
    decision.calls.length > 0 && [heading("Model calls"), modelCalls(decision.calls)],
    options.length > 0 && [heading("Options"), table(["subgoal", "#worth a minute", "#takes", "fate"], options)],
  ];
}

function drawDecisions(run, time) {
  const [list, decisions] = [byId("decisions"), run.all("decision")];
  redrawIfChanged("decisions", `${run.serial} ${run.start}`, () => []);
  for (const decision of decisions.slice(list.children.length)) {
    const text = decision.agenda[0] ?? html("i", { class: "faint" }, "wait");
    list.append(html("li", {}, momentRow(run, decision.t, text)));
  }
  const index = Math.max(0, indexAt(decisions, time));
  const [row, marked] = [list.children[index]?.firstChild, list.querySelector("[aria-current]")];
  if (row !== marked && row) {
    marked?.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    const offset = row.offsetTop - list.scrollTop;
    if (offset < 0 || offset > list.clientHeight - row.offsetHeight) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }
  byId("decision-count").textContent = decisions.length ? `${index + 1} of ${decisions.length}` : "";
  redrawIfChanged("decision", decisions[index] ?? null, () =>
    decisions.length ? decisionDetail(run, decisions[index]) : hint("No decision yet."),
  );
}
