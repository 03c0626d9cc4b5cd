// Keys for the buttons. The page works without this file.

const cards = [...document.querySelectorAll(".card")];
const titles = [...document.querySelectorAll(".listing h1")];
const search = document.querySelector("input[type=search]");
const moves = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
let chosen = 0;
let sent = false;

function choose(index) {
  if (!cards[index]) return;
  chosen = index;
  cards.forEach((card, at) => card.classList.toggle("chosen", at === index));
  titles.forEach((title, at) => (title.hidden = at !== index));
}

function actionOf(key) {
  if (key === "/" && search) return () => search.select();
  if (key in moves || /^[1-9]$/.test(key)) {
    return () => {
      choose(key in moves ? chosen + moves[key] : key - 1);
      cards[chosen]?.scrollIntoView({ block: "nearest" });
    };
  }
  const control = [...document.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === key && [null, cards[chosen]].includes(element.closest(".card")),
  );
  return control && (() => control.click());
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // A key that is held down must not decide listings that nobody has seen.
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const action = actionOf(event.key.toLowerCase());
  if (action) {
    event.preventDefault();
    action();
  }
});

cards.forEach((card, index) => {
  for (const type of ["pointerdown", "focusin"]) card.addEventListener(type, () => choose(index));
});

for (const filter of document.querySelectorAll(".filters select")) {
  filter.addEventListener("change", () => filter.form.submit());
}

document.getElementById("decide").addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
});
window.addEventListener("pageshow", () => (sent = false));
