"use strict";
const byId = (id) => document.getElementById(id);
const chosen = new Set();
let links = JSON.parse(byId("given").textContent); // Each is [a, b, "must" or "cannot"].
let saved = fileText();

function fileText() {
  return ["a,b,relation", ...links.map((link) => link.join(","))].join("\n") + "\n";
}

function portrait(track) {
  return document.querySelector(`.face[data-track="${track}"] img`).cloneNode();
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

// A cannot-link whose ends a chain of must-links joins, if there is one.
function contradiction(candidates) {
  const parent = new Map();
  const root = (track) => (parent.has(track) ? root(parent.get(track)) : track);
  for (const [a, b, kind] of candidates) {
    if (kind === "must" && root(a) !== root(b)) parent.set(root(a), root(b));
  }
  return candidates.find(([a, b, kind]) => kind === "cannot" && root(a) === root(b));
}

// A new mark replaces the older ones among the chosen tracks.
function mark(kind) {
  const tracks = [...chosen].sort((a, b) => a - b);
  const firsts = kind === "must" ? tracks.slice(0, 1) : tracks;
  const added = firsts.flatMap((a) => tracks.filter((b) => b > a).map((b) => [a, b, kind]));
  const candidates = [...links.filter(([a, b]) => !(chosen.has(a) && chosen.has(b))), ...added];
  const clash = contradiction(candidates);
  if (clash) {
    show(`Not added: tracks ${clash[0]} and ${clash[1]} would be both the same person and ` +
      "different people. Remove a correction first.");
    return;
  }
  links = candidates;
  chosen.clear();
  show();
}

function listItem(link) {
  const [a, b, kind] = link;
  const remove = element("button", "Remove");
  remove.onclick = () => {
    links = links.filter((other) => other !== link);
    show();
  };
  const item = element("li", "");
  const words = `${a} and ${b}: ${kind === "must" ? "same" : "different"}`;
  item.append(portrait(a), portrait(b), element("span", words), remove);
  return item;
}

function show(refusal) {
  for (const button of document.querySelectorAll("[data-track]")) {
    button.setAttribute("aria-pressed", chosen.has(Number(button.dataset.track)));
  }
  const prompt = chosen.size < 2
    ? "Choose two or more faces, then say whether they are one person."
    : `Tracks ${[...chosen].join(", ")} are:`;
  byId("status").textContent = refusal || prompt;
  byId("status").className = refusal ? "refused" : "";
  byId("chosen").replaceChildren(...[...chosen].map(portrait));
  byId("same").disabled = byId("different").disabled = chosen.size < 2;
  byId("clear").disabled = chosen.size === 0;
  byId("links").replaceChildren(...links.map(listItem));
}

document.querySelector("main").onclick = (event) => {
  const button = event.target.closest("[data-track]");
  if (!button) return;
  const track = Number(button.dataset.track);
  if (!chosen.delete(track)) chosen.add(track);
  show();
};
byId("same").onclick = () => mark("must");
byId("different").onclick = () => mark("cannot");
byId("clear").onclick = () => {
  chosen.clear();
  show();
};
byId("save").onclick = () => {
  saved = fileText();
  const href = URL.createObjectURL(new Blob([saved], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "links.csv" }).click();
};
window.addEventListener("beforeunload", (event) => {
  if (fileText() !== saved) event.preventDefault();
});
show();
