// Users' text reaches the document only through text nodes, so it is never read as HTML.

const NAMES = { 1: "True", 0: "False", "?": "Can’t tell" };
const LABEL_KEYS = { y: "1", t: "1", 1: "1", n: "0", f: "0", 0: "0", "?": "?" };
const BACK_KEYS = ["b", "arrowleft", "backspace"];
// A link may hold balanced parentheses, and leaves out the punctuation after it.
const LINK = /(https?:\/\/(?:[^\s<>"()[\]]|\([^\s<>"()]*\))+(?<![.,;:!?']))/i;
const GONE = "credflow is no longer running. Your earlier answers are stored: run the same command to go on.";

let screen = {}; // The open batch or the result, as the server sent it.
let at = 0; // The item on show. One past the last item stands for the review of the batch.
let busy = true; // Keys are ignored until the server has replied, so that none answers an unseen item.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withLinks(text) {
  const link = (href) => element("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);
  const nodes = document.createDocumentFragment();
  text.split(LINK).forEach((part, number) => nodes.append(number % 2 ? link(part) : part));
  return nodes;
}

function showError(message) {
  byId("error").textContent = message ?? "";
  byId("error").hidden = !message;
}

function showSection(name, focused) {
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== name;
  byId(focused).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showNotice(text) {
  byId("notice-text").textContent = text;
  showSection("notice", "notice-text");
}

function showItem() {
  const { id, fields, label } = screen.items[at];
  byId("position").textContent = `Item ${at + 1} of ${screen.items.length} in this batch`;
  byId("question").textContent = screen.question || "Is this true?";
  byId("item-id").replaceChildren(withLinks(id));
  const rows = fields.filter(([, text]) => text);
  byId("fields").replaceChildren(
    ...rows.flatMap(([name, text]) => [element("dt", {}, name), element("dd", { dir: "auto" }, withLinks(text))]),
  );
  for (const button of document.querySelectorAll("[data-label]")) {
    button.setAttribute("aria-pressed", button.dataset.label === label);
  }
  byId("back").disabled = at === 0;
  byId("forward").disabled = !label;
  showSection("item", "content");
}

function showReview() {
  byId("answers").replaceChildren();
  screen.items.forEach(({ id, fields, label }, number) => {
    const start = [id, ...fields.map(([, text]) => text.slice(0, 200))].filter(Boolean).join(" · ");
    const button = element("button", { onclick: () => goTo(number) }, element("b", {}, NAMES[label]), start);
    byId("answers").append(element("li", {}, button));
  });
  showSection("review", "confirm");
}

function showResult() {
  const [claim, ...details] = screen.summary.split("\n");
  byId("progress").textContent = "";
  byId("claim").textContent = claim;
  byId("details").textContent = details.join("\n");
  byId("labels").value = Math.max(Math.round(screen.budget / 2), 10);
  byId("plot").hidden = !screen.plot;
  if (screen.plot) byId("plot").src = `data:image/png;base64,${screen.plot}`;
  showSection("result", "claim");
}

function firstUnanswered() {
  const number = screen.items.findIndex((item) => !item.label);
  return number < 0 ? screen.items.length : number;
}

function goTo(number) {
  const done = screen.earlier + screen.items.filter((item) => item.label).length;
  Object.assign(byId("bar"), { max: screen.budget, value: done });
  byId("progress").textContent = `${done} of at most ${screen.budget} labels`;
  at = number < screen.items.length ? Math.max(number, 0) : firstUnanswered();
  if (at < screen.items.length) showItem();
  else showReview();
}

async function load() {
  busy = true;
  try {
    screen = await (await fetch("screen")).json();
  } catch {
    return showNotice(GONE);
  }
  busy = false;
  showError(screen.error);
  byId("bar").hidden = !screen.items;
  byId("stop").textContent = screen.items ? "Stop for now" : "Finish";
  if (screen.items) goTo(firstUnanswered());
  else showResult();
}

// Send an action, and call `then` only once the server has carried it out.
async function send(action, then) {
  if (busy) return;
  busy = true;
  let reply, error;
  try {
    const body = JSON.stringify({ step: screen.step, ...action });
    reply = await fetch("screen", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    error = (await reply.json()).error;
  } catch {
    error = `That was not stored. ${GONE}`;
  }
  if (reply?.status === 409) await load();
  busy = false;
  showError(error);
  if (!error) then();
}

function answer(label) {
  const number = at;
  const item = screen.items[number];
  send({ action: "answer", id: item.id, label }, () => {
    item.label = label;
    const next = screen.items.findIndex((other, place) => place > number && !other.label);
    goTo(next < 0 ? screen.items.length : next);
  });
}

function awaitAudit() {
  showNotice("Working…");
  load();
}

for (const button of document.querySelectorAll("[data-label]")) button.onclick = () => answer(button.dataset.label);
byId("back").onclick = byId("review-back").onclick = () => goTo(at - 1);
byId("forward").onclick = () => goTo(at + 1);
byId("confirm").onclick = () => send({ action: "confirm" }, awaitAudit);
byId("more").onsubmit = (event) => {
  event.preventDefault();
  send({ action: "more", labels: byId("labels").valueAsNumber }, awaitAudit);
};
byId("stop").onclick = () =>
  send({ action: "stop" }, () => {
    busy = byId("stop").hidden = true;
    showNotice("Everything is stored, and you can close this tab. Run the same command to go on.");
  });

document.addEventListener("keydown", (event) => {
  if (busy || !screen.items || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const item = screen.items[at];
  if (BACK_KEYS.includes(key)) goTo(at - 1);
  else if (key === "arrowright" && item?.label) goTo(at + 1);
  else if (Object.hasOwn(LABEL_KEYS, key) && item && !event.repeat) answer(LABEL_KEYS[key]);
  else return;
  event.preventDefault();
});

load();
