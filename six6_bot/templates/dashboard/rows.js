// Decides which rows are shown: by the search, the chosen person, and each list's "Show all".
// Without this script all rows are shown.
const search = document.getElementById("search");
const person = document.getElementById("person");
const rows = [...document.querySelectorAll(".row")];
const texts = new Map();
const listsShownWhole = new Set();
const openedBySearch = new Set();

function needlesOfSearch() {
  if (search.value && !texts.size) {
    for (const row of rows) texts.set(row, textOf(row));
  }
  return needlesFor(search.value, search.dataset.stopWords.split(" "), [...texts.values()]);
}

function namesPerson(row) {
  return row.dataset.people.split(" ").includes(person.value);
}

function isForPerson(row) {
  return !person.value || row.dataset.people === undefined || row.classList.contains("shared") || namesPerson(row);
}

/** Puts the chosen person's counts in the place of the headline, which counts everyone's lines. */
function showLead() {
  const lines = [...document.querySelectorAll(".line")].filter(isForPerson);
  const theirs = lines.filter(namesPerson).length;
  document.getElementById("who").textContent = person.value;
  document.getElementById("theirs").textContent = theirs;
  document.getElementById("shared").textContent = lines.length - theirs;
  document.getElementById("any-shared").hidden = lines.length === theirs;
  document.getElementById("their-lead").hidden = !person.value;
  document.getElementById("lead")?.toggleAttribute("hidden", Boolean(person.value));
}

/** Hides the rows of a list that are past its first few, and offers its button if there are any. */
function shorten(list, isSearching) {
  const matching = [...list.children].filter((row) => !row.hidden);
  const fewestWhenFiltered = 20;
  const isFiltered = isSearching || (person.value && list.querySelector("[data-people]"));
  const first = isFiltered ? fewestWhenFiltered : Number(list.dataset.first);
  const rest = listsShownWhole.has(list) ? [] : matching.slice(first);
  for (const row of rest) row.hidden = true;
  const button = list.nextElementSibling;
  button.hidden = rest.length === 0;
  button.firstElementChild.textContent = matching.length.toLocaleString("en");
  const count = list.parentElement.querySelector(".count");
  if (count) count.textContent = matching.length.toLocaleString("en");
}

/** Opens the details of each row that was found only through them, and closes those of the search before. */
function revealMatches(needles) {
  for (const details of openedBySearch) details.open = false;
  openedBySearch.clear();
  if (!needles.length) return;
  for (const row of rows.filter((each) => !each.hidden)) {
    const inSight = textOf(row, ".unsearched, svg, details > :not(summary)");
    const missing = needles.filter((needle) => !inSight.includes(needle));
    for (const details of row.querySelectorAll("details:not([open])")) {
      if (missing.some((needle) => textOf(details).includes(needle))) {
        details.open = true;
        openedBySearch.add(details);
      }
    }
  }
}

function showRows() {
  const needles = needlesOfSearch();
  const isSearching = needles.length > 0;
  // If no row has all the words, those with the most are shown.
  const hitsIn = (row) => needles.filter((needle) => texts.get(row).includes(needle)).length;
  const mostHits = rows.filter(isForPerson).reduce((most, row) => Math.max(most, hitsIn(row)), 1);
  for (const row of rows) row.hidden = !isForPerson(row) || (isSearching && hitsIn(row) < mostHits);
  const found = rows.filter((row) => !row.hidden).length;
  for (const list of document.querySelectorAll("[data-first]")) shorten(list, isSearching);
  for (const part of document.querySelectorAll("section, .group")) {
    const canBeEmptied = isSearching || part.querySelector("[data-people]") !== null;
    part.hidden = canBeEmptied && !part.querySelector(".row:not([hidden])");
  }
  revealMatches(needles);
  document.body.classList.toggle("searching", isSearching);
  const status = document.getElementById("found");
  const label = mostHits === needles.length ? status.dataset.all : status.dataset.some;
  const result = found ? label + found : status.dataset.none;
  status.textContent = isSearching ? result : "";
  document.getElementById("recall").hidden = !isSearching;
  showLead();
}

/** Shows a whole list. Its button goes, so the focus moves to the first row that was not there before. */
function showAll(list) {
  const shownBefore = new Set([...list.children].filter((row) => !row.hidden));
  listsShownWhole.add(list);
  showRows();
  const firstNew = [...list.children].find((row) => !row.hidden && !shownBefore.has(row));
  firstNew.tabIndex = -1;
  firstNew.focus({ preventScroll: true });
  firstNew.scrollIntoView({ block: "nearest" });
}

/** Chooses the person whom the address names, even if nothing waits on them today. */
function showPersonOfAddress() {
  const login = new URLSearchParams(location.hash.slice(1)).get("for")?.toLowerCase() ?? "";
  if (![...person.options].some((option) => option.value === login)) {
    person.add(new Option(`For ${login} (0)`, login));
    person.hidden = false;
  }
  person.value = login;
  showRows();
}

/** Goes to a section without changing the address, while that holds the chosen person. */
function followLink(event) {
  if (!person.value) return;
  event.preventDefault();
  const section = document.querySelector(event.currentTarget.hash);
  section.tabIndex = -1;
  section.focus();
  section.scrollIntoView();
}

if (search) {
  document.getElementById("filters").hidden = false;
  search.addEventListener("input", showRows);
  person.addEventListener("change", () => {
    history.replaceState(null, "", person.value ? `#for=${encodeURIComponent(person.value)}` : "#");
    showRows();
  });
  addEventListener("hashchange", showPersonOfAddress);
  for (const link of document.querySelectorAll('a[href^="#"]')) link.addEventListener("click", followLink);
  for (const button of document.querySelectorAll(".show-all")) {
    button.addEventListener("click", () => showAll(button.previousElementSibling));
  }
  showPersonOfAddress();
}
