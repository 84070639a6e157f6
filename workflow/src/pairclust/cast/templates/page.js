"use strict";
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const chosen = new Set();
const SHORTCUTS = { s: "same", n: "not", d: "different", u: "undo", Escape: "clear" };
let queue = Promise.resolve();
let waiting = 0;
let pressed = Promise.resolve(); // Pending while a pointer is down: a redraw then would lose its click.
let version = Number(byId("cast").dataset.version);

function say(text, refused = false) {
  byId("status").textContent = text;
  byId("status").classList.toggle("refused", refused);
}

// Shows the choice, and returns what the buttons would do with it.
function showChoice() {
  const people = new Set([...chosen].map((track) => byId(`track-${track}`).closest(".person")));
  const titles = [...people].map((person) => person.dataset.title).join(" and ");
  for (const face of main.querySelectorAll('[aria-pressed="true"]')) face.ariaPressed = false;
  for (const track of chosen) byId(`track-${track}`).ariaPressed = true;
  const usable = {
    same: chosen.size > 1, not: chosen.size > 0, different: chosen.size === 2,
    clear: chosen.size > 0, undo: byId("cast").dataset.undoable > 0,
  };
  // Not `disabled`: such a button drops the focus, and cannot say why it does nothing.
  for (const [id, on] of Object.entries(usable)) byId(id).ariaDisabled = !on;
  if (!chosen.size) return "Choose faces to correct them. Each change is saved at once.";
  const count = `${chosen.size} chosen.`;
  if (people.size > 1) return `${count} “Same person” joins all of ${titles}.`;
  return `${count} “Not this person” takes ${chosen.size > 1 ? "them" : "it"} out of ${titles}.`;
}

function redraw(html) {
  const focus = document.activeElement;
  const typed = focus.matches("input") && focus.value !== focus.defaultValue;
  const top = main.scrollTop;
  main.onchange = null; // Removing a field that is being typed in would submit it.
  main.innerHTML = html;
  main.onchange = rename;
  main.scrollTop = top;
  version = Number(byId("cast").dataset.version);
  if (focus.isConnected) return;
  const heir = byId(focus.id) ?? byId("corrections") ?? byId("undo");
  heir.focus({ preventScroll: true });
  if (typed && heir.matches("input")) heir.value = focus.value;
}

async function post(order) {
  try {
    const response = await fetch(`correct${location.search}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...order, version }),
    });
    const answer = await response.json();
    if (response.ok && order.fromChoice) order.tracks.forEach((track) => chosen.delete(track));
    await pressed;
    redraw(answer.cast);
    showChoice();
    say(answer.message, !response.ok);
  } catch {
    say("Not saved: pairclust review does not answer. Start it again, and open its new address.", true);
  }
}

function send(order) {
  main.ariaBusy = ++waiting > 0;
  queue = queue.then(() => post(order)).then(() => { main.ariaBusy = --waiting > 0; });
}

function rename({ target }) {
  target.defaultValue = target.value;
  send({ action: "name", tracks: [Number(target.dataset.of)], name: target.value });
}

let lastButton;
document.onclick = (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { action, track, mark } = button.dataset;
  if (!action) {
    if (!track) chosen.clear();
    else if (!chosen.delete(Number(track))) chosen.add(Number(track));
    say(showChoice());
    return;
  }
  // The second click of a double click would land on whatever has taken the button's place.
  if (event.detail > 1 || (waiting && (button === lastButton || mark))) return;
  lastButton = button;
  const asked = button.closest("[data-tracks]")?.dataset.tracks.split(" ").map(Number);
  const fromChoice = !asked && !mark && action !== "undo";
  send({ action, tracks: asked ?? [...chosen], mark: Number(mark), fromChoice });
};

document.onpointerdown = () => {
  pressed = new Promise((release) => {
    document.onpointerup = document.onpointercancel = () => setTimeout(release);
    setTimeout(release, 1000);
  });
};

// A person's faces are one Tab stop, and the arrow keys move among them.
function step(face, key) {
  const faces = [...face.parentNode.children];
  const across = faces.filter((other) => other.offsetTop === faces[0].offsetTop).length;
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
  const next = faces[Math.min(Math.max(faces.indexOf(face) + by, 0), faces.length - 1)];
  for (const other of faces) other.tabIndex = other === next ? 0 : -1;
  next.focus();
}

document.onkeydown = (event) => {
  const { key, target } = event;
  if (target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key.startsWith("Arrow") && target.matches(".face")) {
    event.preventDefault();
    step(target, key);
  } else if (event.repeat && target.matches("button") && key === "Enter") {
    event.preventDefault();
  } else if (!event.repeat) {
    byId(SHORTCUTS[key] ?? SHORTCUTS[key.toLowerCase()])?.click();
  }
};

main.onchange = rename;
say(showChoice());
