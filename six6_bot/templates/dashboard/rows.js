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
  return needlesFor(search.value, [...texts.values()]);
}

function isForPerson(row) {
  const people = row.dataset.people;
  return !person?.value || people === undefined || people.split(" ").includes(person.value);
}

/** Hides the rows of a list that are past its first few, and offers its button if there are any. */
function shorten(list, isSearching) {
  const matching = [...list.children].filter((row) => !row.hidden);
  const fewestWhenFiltered = 20;
  const isFiltered = isSearching || (person?.value && list.querySelector("[data-people]"));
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
  for (const row of rows) row.hidden = !isForPerson(row) || !needles.every((needle) => texts.get(row).includes(needle));
  const found = rows.filter((row) => !row.hidden).length;
  for (const list of document.querySelectorAll("[data-first]")) shorten(list, isSearching);
  for (const part of document.querySelectorAll("section, .group")) {
    const canBeEmptied = isSearching || part.querySelector("[data-people]") !== null;
    part.hidden = canBeEmptied && !part.querySelector(".row:not([hidden])");
  }
  revealMatches(needles);
  document.body.classList.toggle("searching", isSearching);
  const status = document.getElementById("found");
  const result = found ? status.dataset.some + found : status.dataset.none;
  status.textContent = isSearching ? result : "";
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

/** Keeps the chosen person in the address, so that a bookmark opens their view. */
function followPerson() {
  const saved = new URLSearchParams(location.hash.slice(1)).get("for")?.toLowerCase();
  if ([...person.options].some((option) => option.value === saved)) person.value = saved;
  person.addEventListener("change", () => {
    history.replaceState(null, "", person.value ? `#for=${encodeURIComponent(person.value)}` : "#");
    showRows();
  });
}

if (search) {
  document.getElementById("filters").hidden = false;
  search.addEventListener("input", showRows);
  if (person) followPerson();
  for (const button of document.querySelectorAll(".show-all")) {
    button.addEventListener("click", () => showAll(button.previousElementSibling));
  }
  showRows();
}
