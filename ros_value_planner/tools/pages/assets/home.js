// The floor plan, and what is known of the thing that was picked on it.

const METRE = 50;
const NARROW_PIXELS = 600;
const SOILED = ["dirty", "spilled", "dry"];
let picked = null;

function pick(name) {
  return (event) => {
    event.stopPropagation();
    picked = picked === name ? null : name;
    draw();
  };
}

function arrangement(beliefs, words) {
  const home = { things: new Map(), items: new Map(), states: new Map(), places: new Map(), held: [] };
  const append = (map, key, value) => map.set(key, [...(map.get(key) ?? []), value]);
  for (const { fact: [name, first, second], value } of beliefs) {
    if (name === words.battery) home.battery = value;
    if (value !== true) continue;
    if (name === words.robot_in) home.room = first;
    else if (name === words.in_room) append(home.things, second, first);
    else if (name === words.on_top) append(home.items, second, { name: first });
    else if (name === words.inside) append(home.items, second, { name: first, within: true });
    else if (name === words.belongs_on || name === words.belongs_in) append(home.places, first, second);
    else if (Object.hasOwn(words.states, name) || name === "openable") append(home.states, first, name);
    else if (words.passing.includes(name) && first) home.held.push(first);
  }
  return home;
}

function statesOf(home, name) {
  const states = home.states.get(name) ?? [];
  const isOpen = states.includes("openable") && !states.includes("closed");
  const shown = states.filter((state) => state !== "openable" && state !== "closed");
  return [...shown.map((state) => plain(state).replace("switched ", "")), ...(isOpen ? ["open"] : [])];
}

// Chooses the grid that gives the things in a room the largest cells.
function cellsIn(room, count) {
  const [width, height] = [room.w * METRE - 20, room.h * METRE - 38];
  let best = null;
  for (let columns = 1; columns <= count; columns++) {
    const [w, h] = [width / columns, height / Math.ceil(count / columns)];
    const size = Math.min(w / 2, h);
    if (!best || size > best.size) best = { size, columns, w, h };
  }
  return Array.from({ length: count }, (_, index) => ({
    x: room.x * METRE + 10 + (index % best.columns) * best.w + 3,
    y: room.y * METRE + 28 + Math.floor(index / best.columns) * best.h + 3,
    w: Math.max(1, Math.min(best.w, 130) - 6),
    h: Math.max(1, Math.min(best.h, 54) - 6),
  }));
}

function drawThing(run, home, name, cell, isTarget) {
  const states = statesOf(home, name);
  const items = home.items.get(name) ?? [];
  const looks = {
    on: states.includes("on") || states.includes("running"),
    soiled: states.some((state) => SOILED.includes(state)),
    open: states.includes("open"),
    target: isTarget,
    picked: picked === name,
  };
  const size = Math.min(13, cell.h * 0.4);
  const label = plain(run.objects.get(name)?.kind || name);
  const font = Math.max(size * 0.8, Math.min(size, (cell.w - 9) / label.length / 0.56));
  const step = Math.min(size * 0.9, (cell.w - 10) / Math.max(items.length, 1));
  const [x, bottom] = [cell.x + 5, cell.y + cell.h - size * 0.75];
  const dots = items.map((item, index) => {
    const isAstray = home.places.get(item.name)?.includes(name) === false;
    const kind = `item${item.within ? " within" : ""}${isAstray ? " astray" : ""}`;
    const where = { cx: x + step * (index + 0.4), cy: bottom, r: Math.min(size * 0.3, step * 0.4) };
    return shape("circle", { class: kind, ...where, onclick: pick(item.name) }, shape("title", {}, item.name));
  });
  const note = clipped(states.join(", "), (cell.w - 8 - step * items.length) / (size * 0.46));
  const kind = ["thing", ...Object.keys(looks).filter((look) => looks[look])].join(" ");
  const box = { x: cell.x, y: cell.y, width: cell.w, height: cell.h, rx: 6 };
  const about = [name, ...states, ...items.map((item) => item.name)].join(", ");
  return [
    shape("rect", { class: kind, ...box, onclick: pick(name) }, shape("title", {}, about)),
    shape("text", { x, y: cell.y + size * 1.2, "font-size": font }, clipped(label, (cell.w - 7) / font / 0.6)),
    shape("text", { class: "state", x: x + step * items.length, y: bottom + size * 0.28, "font-size": size * 0.82 }, note),
    dots,
  ];
}

function drawPassage(home, passage) {
  const [x, y, half] = [passage.x * METRE, passage.y * METRE, 0.42 * METRE];
  const [dx, dy] = passage.upright ? [0, half] : [half, 0];
  const span = { x1: x - dx, y1: y - dy, x2: x + dx, y2: y + dy };
  const isClosed = home.states.get(passage.door)?.includes("closed");
  const ajar = { x2: x - dx * 0.3 + dy * 0.5, y2: y - dy * 0.3 + dx * 0.5 };
  const leaf = { class: "door", ...span, ...(isClosed ? {} : ajar), onclick: pick(passage.door) };
  const about = `${passage.door}, ${isClosed ? "closed" : "open"}`;
  return [shape("line", { class: "gap", ...span }), passage.door && shape("line", leaf, shape("title", {}, about))];
}

function drawLink(rooms, passage) {
  const [a, b] = passage.rooms.map((name) => rooms.find((room) => room.name === name));
  const middle = (room, index) => ({
    [`x${index}`]: (room.x + room.w / 2) * METRE,
    [`y${index}`]: (room.y + room.h / 2) * METRE,
  });
  return shape("line", { class: "link", ...middle(a, 1), ...middle(b, 2) });
}

// The robot's element is reused between drawings, so that its movement is animated.
function placeRobot(home, room, cell, right) {
  const robot = byId("robot");
  robot.style.display = room ? "" : "none";
  if (!room) return;
  const [x, y] = cell
    ? [cell.x + cell.w - 12, cell.y + cell.h - 11]
    : [(room.x + room.w) * METRE - 24, room.y * METRE + 19];
  const side = x > right - 110 ? { x: -19, "text-anchor": "end" } : { x: 19 };
  robot.style.transform = `translate(${x}px, ${y}px)`;
  fill(
    robot,
    shape("title", {}, `the robot, in ${room.name}`),
    shape("circle", { class: "body", r: 16 }),
    shape("rect", { class: "face", x: -9.5, y: -6, width: 19, height: 11, rx: 5.5 }),
    [-4, 4].map((cx) => shape("circle", { class: "eye", cx, cy: -0.5, r: 2.2 })),
    shape("text", { ...side, y: 11 }, clipped(home.held.join(", "), 24)),
  );
}

// On a narrow screen, the plan is turned on its side.
function layoutFor(run) {
  const layout = run.all("layout").at(-1);
  if (!layout || innerWidth > NARROW_PIXELS) return layout;
  const rooms = layout.rooms.map(({ name, x, y, w, h }) => ({ name, x: y, y: x, w: h, h: w }));
  const passages = layout.passages.map((p) => ({ ...p, x: p.y, y: p.x, upright: !p.upright }));
  return { ...layout, rooms, passages };
}

function drawHome(run, time) {
  const [layout, plan] = [layoutFor(run), byId("home")];
  if (!byId("robot")) fill(plan, shape("g", { id: "rooms" }), shape("g", { id: "robot", class: "robot" }));
  const beliefs = run.beliefsAt(time);
  drawInspector(run, time, beliefs, layout);
  plan.style.display = byId("home-legend").style.display = layout?.rooms.length ? "" : "none";
  if (!layout?.rooms.length) return null;
  const home = arrangement(beliefs, layout.words);
  const action = run.at("status", time)?.running[0] ?? run.at("step", time)?.action ?? "";
  const named = action.slice(1, -1).split(" ").slice(1);
  const edge = (choose, of) => choose(...layout.rooms.map(of)) * METRE;
  const [left, top] = [edge(Math.min, (r) => r.x) - 8, edge(Math.min, (r) => r.y) - 8];
  const [right, bottom] = [edge(Math.max, (r) => r.x + r.w) + 8, edge(Math.max, (r) => r.y + r.h) + 8];
  plan.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
  let beside = null;
  const floors = layout.rooms.map((room) => {
    const box = { x: room.x * METRE, y: room.y * METRE, width: room.w * METRE, height: room.h * METRE };
    const kind = room.name === home.room ? "room here" : "room";
    return shape("rect", { class: kind, ...box, onclick: pick(room.name) });
  });
  const contents = layout.rooms.map((room) => {
    const things = (home.things.get(room.name) ?? []).sort();
    const cells = cellsIn(room, things.length);
    const target = room.name === home.room ? things.findIndex((name) => named.includes(name)) : -1;
    beside = cells[target] ?? beside;
    const corner = { class: "room-name", x: room.x * METRE + 13, y: room.y * METRE + 22 };
    return [
      shape("text", corner, clipped(plain(room.name), (room.w * METRE - 20) / 10)),
      things.map((name, index) => drawThing(run, home, name, cells[index], index === target)),
    ];
  });
  const links = layout.passages.filter((p) => p.x === undefined).map((p) => drawLink(layout.rooms, p));
  const doors = layout.passages.filter((p) => p.x !== undefined).map((p) => drawPassage(home, p));
  fill(byId("rooms"), links, floors, doors, contents);
  placeRobot(home, layout.rooms.find((room) => room.name === home.room), beside, right);
  return home;
}

function drawInspector(run, time, beliefs, layout) {
  const hasNoRooms = !layout?.rooms.length;
  byId("inspector").hidden = !(picked || hasNoRooms);
  if (byId("inspector").hidden) return;
  const told = (run.at("scene", time) ?? run.all("scene")[0])?.told;
  const about = beliefs.filter(({ fact }) => hasNoRooms || fact.slice(1).includes(picked));
  about.sort((a, b) => !a.source - !b.source);
  const rows = about.slice(0, 500).map(({ fact, value, source, stamp }) => [
    `(${fact.join(" ")})${value === true ? "" : value === null ? " is unknown" : ` = ${value}`}`,
    source || "the home, as given",
    source ? `${fixed(Math.max(0, time - (stamp ?? told)), 0)} s` : "–",
  ]);
  const title = hasNoRooms ? "There are no rooms to draw" : picked;
  fill(byId("inspector"), html("p", {}, html("b", {}, title)), table(["fact", "source", "#age"], rows));
}

function drawLegend() {
  const dot = (kind) => shape("circle", { class: kind, cx: 7, cy: 7, r: 4 });
  const box = (kind) => shape("rect", { class: kind, x: 1, y: 2, width: 12, height: 10, rx: 2 });
  const keys = [
    [dot("item"), "on top"],
    [dot("item within"), "inside"],
    [dot("item astray"), "out of place"],
    [box("thing on"), "on"],
    [box("thing soiled"), "needs care"],
  ];
  const entries = keys.map(([mark, text]) => html("span", {}, shape("svg", {}, mark), text));
  fill(byId("home-legend"), entries, html("span", {}, "Pick anything for its facts."));
}
