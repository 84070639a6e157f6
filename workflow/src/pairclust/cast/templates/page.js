"use strict";
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const tracksOf = (element) => element.closest("[data-tracks]")?.dataset.tracks.split(" ").map(Number);
const sectionOf = (track) => byId(`track-${track}`)?.closest("section");
const fieldOf = (track) => sectionOf(track)?.querySelector("input");
const isTyping = (field) => field.matches("input") && field.value !== field.defaultValue;
const SHORTCUTS = { KeyS: "same", KeyM: "move", KeyN: "not", KeyX: "different", KeyL: "leave" };

const chosen = new Set();
const unsaved = new Map(); // Names that the server did not take, by a track of their person.
let version = Number(byId("cast").dataset.version);
let queue = Promise.resolve();
let waiting = 0;
let pointerDown = false;
let undrawn; // The server's last answer, until it can be drawn without disturbing the user.
let lastButton;

function say(text, refused = false) {
  const names = [...unsaved.values()].map((name) => `“${name}”`).join(", ");
  byId("status").textContent = text + (names && ` Not saved: ${names}. Enter in its field tries again.`);
  byId("status").classList.toggle("refused", refused || unsaved.size > 0);
}

// Shows the choice, and returns what the buttons would do with it.
function showChoice() {
  for (const track of chosen) if (!byId(`track-${track}`)?.dataset.track) chosen.delete(track);
  for (const face of main.querySelectorAll('[aria-pressed="true"]')) face.ariaPressed = false;
  for (const track of chosen) byId(`track-${track}`).ariaPressed = true;
  const titles = [...new Set([...chosen].map((track) => sectionOf(track).dataset.title))].filter(Boolean);
  const some = chosen.size > 0;
  const { undo } = byId("cast").dataset;
  const usable = {
    same: chosen.size > 1, move: some, not: titles.length > 0, different: chosen.size === 2,
    leave: some, clear: some, undo,
  };
  // Not `disabled`: such a button drops the focus, and cannot say why it does nothing.
  for (const [id, on] of Object.entries(usable)) byId(id).ariaDisabled = !on;
  byId("undo").title = undo && `Undo ${undo}`;
  if (!some) return "Choose faces to correct them. Each change is saved at once.";
  const joins = titles.length > 1 ? ` “Same person” joins all of ${titles.join(" and ")}.` : "";
  return `${chosen.size} chosen.${joins}`;
}

// Never under a pressed pointer, a half-typed name or an open dialog, nor with answers still to come.
function draw() {
  const focus = document.activeElement;
  if (!undrawn || waiting || pointerDown || isTyping(focus) || byId("targets").open) return;
  const { cast, joined, from } = undrawn;
  const { selectionStart, selectionEnd } = focus;
  const own = focus.matches("input") ? tracksOf(focus)[0] : undefined;
  const anchor = focus.closest("main section") && focus.getBoundingClientRect().top;
  const top = main.scrollTop;
  undrawn = undefined;
  main.removeEventListener("focusout", leaveField);
  main.innerHTML = cast;
  main.addEventListener("focusout", leaveField);
  main.scrollTop = top;
  for (const [track, name] of unsaved) {
    if (fieldOf(track)) Object.assign(fieldOf(track), { defaultValue: name, ariaInvalid: true });
    else unsaved.delete(track);
  }
  showChoice();
  if (sectionOf(joined) && (own === undefined || focus === from)) {
    sectionOf(joined).scrollIntoView({ block: "start" });
    (own === undefined ? byId(`track-${joined}`) : fieldOf(joined)).focus();
    if (from.id === "yes" && byId("question")) {
      byId("status").insertAdjacentHTML("beforeend", ' <a href="#question">Next question</a>');
    }
  } else if (!focus.isConnected) {
    const heir = fieldOf(own) ?? byId(focus.id) ?? byId("corrections") ?? byId("undo");
    heir.focus({ preventScroll: true });
    if (!heir.matches("input")) return;
    heir.setSelectionRange(selectionStart, selectionEnd);
    main.scrollTop += heir.getBoundingClientRect().top - anchor;
  }
}

async function post(order, from) {
  let ok = false;
  let message = "Not saved: pairclust review does not answer. If it has ended, start it again.";
  try {
    const response = await fetch(`correct${location.search}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...order, version }),
    });
    const answer = await response.json();
    ({ message, version } = answer);
    ok = response.ok;
    undrawn = { ...answer, from };
  } catch {
    // The message above stands.
  }
  if (order.action === "name") {
    order.tracks.forEach((track) => unsaved.delete(track));
    if (!ok) unsaved.set(order.tracks[0], order.name);
    from.ariaInvalid = !ok;
  } else if (ok && order.ofChoice) order.tracks.forEach((track) => chosen.delete(track));
  say(message, !ok);
  main.ariaBusy = --waiting > 0;
  draw();
}

function send(order, from) {
  main.ariaBusy = ++waiting > 0;
  say("Saving…");
  queue = queue.then(() => post(order, from));
}

function saveName(field) {
  field.defaultValue = field.value;
  send({ action: "name", tracks: tracksOf(field), name: field.value }, field);
}

function leaveField({ target }) {
  // Going to another window is not the end of a name.
  if (isTyping(target) && document.activeElement !== target) saveName(target);
  setTimeout(draw);
}

document.onclick = (event) => {
  const button = event.target.closest("button:not(form *)");
  if (!button) return;
  const { action, track } = button.dataset;
  if (button.id === "move") {
    if (chosen.size) byId("targets").showModal();
    else say("Choose the faces to move first.", true);
  } else if (!action) {
    if (!track) chosen.clear();
    else if (!chosen.delete(Number(track))) chosen.add(Number(track));
    say(showChoice());
  } else if (event.detail < 2 && !(waiting && button === lastButton)) {
    // The second click of a double click would land on whatever has taken the button's place.
    lastButton = button;
    byId("targets").close();
    const ofChoice = action === "move" || (!tracksOf(button) && action !== "undo");
    send({ action, ofChoice, tracks: [...(tracksOf(button) ?? []), ...(ofChoice ? chosen : [])] }, button);
  }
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

// No plain letter is a shortcut, so a name typed in the wrong place does nothing.
document.onkeydown = (event) => {
  const { key, target, altKey } = event;
  const control = event.ctrlKey || event.metaKey;
  if (target.matches("input")) {
    if (key !== "Enter" || event.isComposing) return;
    if (isTyping(target) || target.ariaInvalid === "true") saveName(target);
  } else if (key.startsWith("Arrow") && target.matches(".face") && !altKey && !control) {
    event.preventDefault();
    step(target, key);
  } else if (event.repeat && key === "Enter") {
    event.preventDefault();
  } else if (!event.repeat && !byId("targets").open) {
    const undo = control && !event.shiftKey && key.toLowerCase() === "z" && "undo";
    const id = undo || (key === "Escape" && "clear") || (altKey && !control && SHORTCUTS[event.code]);
    if (id) event.preventDefault();
    if (id) byId(id).click();
    else if (/^\p{L}$/u.test(key) && !control) say("To name a person, type in the field beside their title.");
  }
};

document.onpointerdown = ({ button }) => { pointerDown = button === 0; };
document.onpointerup = document.onpointercancel = () => setTimeout(() => { pointerDown = false; draw(); });
main.addEventListener("focusout", leaveField);
main.addEventListener("close", draw, true);
window.onbeforeunload = (event) => {
  if (waiting || unsaved.size || isTyping(document.activeElement)) event.preventDefault();
};
say(showChoice());
