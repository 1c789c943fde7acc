// Draws the standing orders at the chosen moment, and the latest reminders at the top of the page.

const FIRING_LOOKS = { kept: "good", not_kept: "bad", missed: "bad" };
const FIRINGS_SHOWN = 5;

const localTime = (text) => text.slice(0, 16).replace("T", " ");

function orderView(order, controls) {
  const firings = order.firings.slice(-FIRINGS_SHOWN).reverse().map((firing) =>
    html(
      "li",
      {},
      `${localTime(firing.due)} `,
      html("b", { class: FIRING_LOOKS[firing.outcome] ?? "" }, plain(firing.outcome)),
      firing.request_id && ` as request ${firing.request_id}`,
      firing.detail && `: ${firing.detail}`,
    ),
  );
  return html(
    "article",
    { class: "order" },
    html(
      "div",
      { class: "request-head" },
      html("span", { class: `pill ${order.is_active ? "" : "faint"}` }, order.is_active ? "active" : "ended"),
      html("small", {}, `order ${order.id}${order.speaker ? ` from ${order.speaker}` : ""}`),
      controls && html("button", { onclick: () => controls.withdraw(order) }, order.is_active ? "Withdraw" : "Remove"),
    ),
    html("p", {}, html("b", {}, order.says)),
    order.text && html("p", { class: "words" }, wordsOf(order)),
    order.next && hint(`Next: ${localTime(order.next)}`),
    firings.length > 0 && [hint(`${order.kept} kept, ${order.not_kept} not kept, ${order.missed} missed`), html("ul", {}, firings)],
  );
}

// `controls` act on the present, so they are not shown for a list that is out of date.
function drawOrders(run, time, controls) {
  const latest = run.all("orders").at(-1);
  // The last list of a run may come just after its end.
  const shown = time >= (run.end ?? 0) ? latest : run.at("orders", time);
  const orders = shown?.orders ?? [];
  const act = shown === latest && controls;
  byId("orders-card").hidden = !run.all("orders").some((entry) => entry.orders.length);
  redrawIfChanged("orders", `${run.serial} ${run.all("orders").indexOf(shown)} ${!act}`, () =>
    orders.length ? orders.map((order) => orderView(order, act)) : hint("There are no standing orders."),
  );
  // The live page shows the present reminders, wherever the slider is.
  const reminders = (controls ? latest : shown)?.reminders ?? [];
  redrawIfChanged("reminders", JSON.stringify(reminders), () => reminders.map(({ text }) => html("li", { class: "warning" }, text)));
}
