// Collects a run from its entries, and looks up its state at any moment.

// The index of the last entry at or before `time`, or -1.
function indexAt(entries, time) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].t <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

let runsMade = 0;

class Run {
  constructor() {
    this.serial = ++runsMade;
    this.lists = new Map();
    this.objects = new Map();
    this.histories = new Map();
    this.dimensions = [];
    this.subgoals = [];
    this.decisionById = new Map();
    this.requests = new Map();
    // An entry for each time that an alert was raised, and the entries that are still open.
    this.alerts = [];
    this.openAlerts = [];
    this.start = this.end = undefined;
  }

  all(kind) {
    if (!this.lists.has(kind)) this.lists.set(kind, []);
    return this.lists.get(kind);
  }

  at(kind, time) {
    return this.all(kind)[indexAt(this.all(kind), time)];
  }

  since(time) {
    return clock(time - this.start);
  }

  // The simulator's score, if there is one.
  get gainsKind() {
    return this.all("scored").length ? "scored" : "believed";
  }

  colour(dimension) {
    const index = this.dimensions.indexOf(dimension);
    return `var(--c${index < 0 ? 7 : index % 8})`;
  }

  add(entry) {
    this.all(entry.kind).push(entry);
    for (const name of Object.keys(entry.weights ?? entry.gains ?? {})) {
      if (!this.dimensions.includes(name)) this.dimensions.push(name);
    }
    if (entry.kind === "scene") this.addScene(entry);
    if (entry.kind === "decision") this.decisionById.set(entry.id, entry);
    if (entry.kind === "event") this.addEvent(entry);
    if (entry.kind === "status") this.addAlerts(entry);
    if (entry.kind === "request") this.requests.set(entry.id, [...(this.requests.get(entry.id) ?? []), entry]);
    if (["event", "status", "scene", "decision", "request", "forest"].includes(entry.kind) && !this.isOver) {
      this.end = Math.max(this.end ?? entry.t, entry.t);
    }
    // A node that has not received the clock yet uses the stamp zero.
    if (!this.all("event").length && entry.kind === "scene" && !this.start) this.start = entry.t;
  }

  addScene(scene) {
    for (const [name, type, kind] of scene.objects) this.objects.set(name, { type, kind });
    const t = this.all("scene").length === 1 ? -Infinity : scene.t;
    for (const [fact, value, source, stamp] of scene.changes) {
      const key = JSON.stringify(fact);
      if (!this.histories.has(key)) this.histories.set(key, []);
      this.histories.get(key).push({ t, fact, value, source, stamp });
    }
  }

  addAlerts(status) {
    const earlier = this.openAlerts;
    this.openAlerts = status.alerts.map((alert) => {
      const known = earlier.find(({ id, t }) => id === alert.id && t === alert.t);
      if (!known) this.alerts.push({ ...alert });
      return Object.assign(known ?? this.alerts.at(-1), alert);
    });
    for (const alert of earlier) if (!this.openAlerts.includes(alert)) alert.cleared = status.t;
  }

  addEvent(event) {
    if (this.all("event").length === 1) this.start = event.t;
    const last = this.subgoals.at(-1);
    const isOpen = last && last.end === undefined;
    if (["subgoal_started", "continued"].includes(event.what)) {
      if (isOpen) last.end = event.t;
      const earlier = this.subgoals.findLast((span) => span.subgoal === event.subgoal);
      const before = event.what === "continued" ? earlier : {};
      this.subgoals.push({ began: event.t, ...before, ...event, end: undefined, outcome: undefined });
    } else if (["subgoal_ended", "interrupted", "left_running"].includes(event.what)) {
      if (!this.subgoals.length) this.subgoals.push({ ...event, t: this.start, began: this.start });
      else if (!isOpen || last.subgoal !== event.subgoal) this.subgoals.push({ ...event });
      const ending = { end: event.t, outcome: event.outcome ?? plain(event.what), detail: event.detail };
      Object.assign(this.subgoals.at(-1), ending);
    }
    if (event.what === "step_ended") this.all("step").push(event);
    if (event.what === "recovering") this.all("recovery").push(event);
    if (["searching", "looped"].includes(event.what)) this.all(event.what).push(event);
    if (event.what === "run_ended") [this.isOver, this.end] = [true, event.t];
  }

  // Returns each fact that holds or is unknown, and each quantity.
  beliefsAt(time) {
    const beliefs = [];
    for (const history of this.histories.values()) {
      const belief = history[indexAt(history, time)];
      if (belief && belief.value !== false) beliefs.push(belief);
    }
    return beliefs;
  }

  // Returns the latest status of each request, the oldest request first.
  requestsAt(time) {
    return present([...this.requests.values()].map((history) => history[indexAt(history, time)]));
  }

  // Returns the colour of the dimension that a subgoal serves most, unless it is a stage of a
  // request.
  colourOf(span) {
    if (span.requested) return "var(--asked)";
    const chosen = this.decisionById.get(span.decision)?.chosen;
    return this.colour(Object.keys({ ...chosen?.gains, ...chosen?.averted })[0]);
  }
}
