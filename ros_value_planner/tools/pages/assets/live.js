// Starts the live page, which follows the stream of entries and sends commands.

const TOAST_MILLISECONDS = 4000;
const COMMAND_MILLISECONDS = 15000;
const RETRY_MILLISECONDS = 2000;
// The server sends a message at least every five seconds.
const SILENCE_MILLISECONDS = 15000;
const ANSWERS = { approval: ["Approve", "Veto"], preference: ["Yes", "No"] };
const token = new URLSearchParams(location.search).get("token") ?? "";
const link = { isUp: false, stream: null, watchdog: null, drawing: null, toast: null, isAsking: false };
// The requests that this browser sent, by id. The answer to a second question is sent together with
// the answer to the first.
const sent = new Map();

function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(link.toast);
  link.toast = setTimeout(() => (byId("toast").hidden = true), TOAST_MILLISECONDS);
}

// Sends a command. Returns the server's response if the command succeeded.
async function command(name, request = {}) {
  try {
    const response = await fetch(name, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(COMMAND_MILLISECONDS),
    });
    const receipt = await response.json();
    toast(receipt.success ? receipt.message : `Not done: ${receipt.message}`);
    return receipt.success && receipt;
  } catch {
    toast("No answer came: it may not have been done.");
    return false;
  }
}

function follow() {
  stopPlaying();
  page.moment = null;
  draw();
}

// Sends one request at a time, so that a double click does not send it twice.
async function ask(request) {
  if (link.isAsking) return false;
  link.isAsking = true;
  const receipt = await command("request", request);
  link.isAsking = false;
  if (!receipt) return false;
  sent.set(receipt.id, request);
  byId("requests").scrollTop = 0;
  follow();
  return true;
}

async function askWhatIsTyped() {
  const box = byId("ask-text");
  const text = box.value;
  const speaker = byId("ask-speaker").value.trim();
  if (text.trim() && (await ask({ text: text.trim(), speaker })) && box.value === text) box.value = "";
}

const requestControls = {
  cancel: ({ id }) => command("cancel_request", { id }),
  withdraw: ({ id }) => command("withdraw_order", { id }),
  forget: ({ id }) => command("correct_preference", { id, forgets: true }),
  reply({ speaker }) {
    byId("ask-speaker").value = speaker;
    byId("ask-text").focus();
  },
  askAgain({ id, text, speaker }, choices, accepts) {
    const earlier = sent.get(id)?.text === text ? sent.get(id) : {};
    ask({ text, speaker, choices: [...(earlier.choices ?? []), ...choices], accepts: [...(earlier.accepts ?? []), ...accepts] });
  },
};

function drawSoon() {
  link.drawing ??= setTimeout(() => {
    link.drawing = null;
    draw();
  }, 2 * FRAME_MILLISECONDS);
}

function reconnectIn(milliseconds) {
  clearTimeout(link.watchdog);
  link.watchdog = setTimeout(connect, milliseconds);
}

function connect() {
  link.stream?.close();
  link.isUp = false;
  link.stream = new EventSource(token ? `entries?${new URLSearchParams({ token })}` : "entries");
  link.stream.onmessage = ({ data }) => {
    const { fresh, entries } = JSON.parse(data);
    if (fresh) page.run = new Run();
    entries.forEach((entry) => page.run.add(entry));
    link.isUp = true;
    reconnectIn(SILENCE_MILLISECONDS);
    drawSoon();
  };
  link.stream.onerror = () => {
    link.stream.close();
    link.isUp = false;
    reconnectIn(RETRY_MILLISECONDS);
    drawSoon();
  };
  reconnectIn(SILENCE_MILLISECONDS);
  drawSoon();
}

// The controls and the alerts always show the present, whatever moment the views show.
function drawControls() {
  const { run } = page;
  const [status, decision] = [run.all("status").at(-1), run.all("decision").at(-1)];
  const isOn = link.isUp && !run.isOver;
  const question = isOn ? status?.question : null;
  showActivity(run.isOver ? "finished" : link.isUp ? (status?.activity ?? "not started") : "connection lost");
  drawOpenAlerts(status);
  byId("subtitle").textContent = decision ? `persona ${decision.persona} · model ${decision.model.name}` : "";
  byId("pause").disabled = !isOn || status?.activity === "paused";
  byId("resume").disabled = !isOn || (status && status.activity !== "paused");
  byId("cancel").disabled = !isOn || !status?.subgoals.length;
  byId("ask-send").disabled = !isOn;
  byId("follow").className = page.moment === null ? "live-only primary" : "live-only";
  for (const slider of byId("weights").querySelectorAll("input")) slider.disabled = !isOn;
  byId("question").hidden = !question;
  if (!question) return;
  const [yesLabel, noLabel] = ANSWERS[question.kind] ?? ["Yes, done", "No"];
  byId("question-kind").textContent = question.kind === "approval" ? "Your approval:" : "The robot asks:";
  byId("question-text").textContent = question.text;
  for (const [id, yes, label] of [["approve", true, yesLabel], ["veto", false, noLabel]]) {
    byId(id).textContent = label;
    byId(id).onclick = () => command("answer", { id: question.id, yes });
  }
}

document.body.className = "live";
page.onDraw = drawControls;
page.requestControls = () => (link.isUp && !page.run.isOver ? requestControls : null);
page.onWeights = async (weights) => {
  if (await command("set_persona", { weights })) return;
  byId("weights").shown = null;
  draw();
};
for (const name of ["pause", "resume", "cancel"]) byId(name).addEventListener("click", () => command(name));
for (const button of byId("opinions").querySelectorAll("button")) {
  button.addEventListener("click", ({ detail: clicks }) => {
    if (clicks <= 1) command("give_opinion", { opinion: button.value, speaker: byId("ask-speaker").value.trim() });
  });
}
byId("follow").addEventListener("click", follow);
byId("ask-send").addEventListener("click", askWhatIsTyped);
byId("ask-text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) byId("ask-send").click();
});
connect();
