// Keeps the moment that all views show, and draws the views.

const PLAY_SPEED = 20;
const FRAME_MILLISECONDS = 100;
// If `moment` is null, the views show the latest time of the run. The live page sets the handlers.
const page = { run: new Run(), moment: null, playing: null, onWeights: null, requestControls: () => null, onDraw: () => {} };

function seek(time) {
  page.moment = Math.max(page.run.start, Math.min(page.run.end, time));
  draw();
}

function draw() {
  const { run } = page;
  const time = page.moment ?? run.end ?? 0;
  const home = drawHome(run, time);
  drawNow(run, time, home);
  drawWeights(run, time, page.onWeights);
  drawRequests(run, time, page.requestControls());
  drawOrders(run, time, page.requestControls());
  drawPreferences(run, time, page.requestControls());
  drawDiary(run);
  drawConfiguration(run);
  byId("play").textContent = page.playing ? "Stop" : "Play";
  if (run.start !== undefined) {
    drawTimeline(run, time);
    drawChart(run, time);
    drawDecisions(run, time);
    drawForest(run, time);
    drawRecoveries(run);
    drawAlertHistory(run);
    byId("time").max = run.end - run.start;
    byId("time").value = time - run.start;
    byId("clock").textContent = `${run.since(time)} / ${run.since(run.end)}`;
  }
  page.onDraw(time);
}

function stopPlaying() {
  clearInterval(page.playing);
  page.playing = null;
}

function play() {
  if (page.playing || page.run.start === undefined) {
    stopPlaying();
    return draw();
  }
  if (!(page.moment < page.run.end) || page.moment === null) page.moment = page.run.start;
  page.playing = setInterval(() => {
    const next = page.moment + (PLAY_SPEED * FRAME_MILLISECONDS) / 1000;
    if (next >= page.run.end) stopPlaying();
    seek(next);
  }, FRAME_MILLISECONDS);
}

function showActivity(activity) {
  byId("activity").textContent = activity;
  byId("activity").className = `pill ${activity.split(" ").at(-1)}`;
}

byId("time").addEventListener("input", (event) => seek(page.run.start + Number(event.target.value)));
byId("zoom").addEventListener("change", draw);
byId("play").addEventListener("click", play);
addEventListener("resize", draw);
drawLegend();
