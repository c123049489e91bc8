// Matches what was typed against the text of rows. Case, accents and punctuation make no difference.

/** Returns the words of a text, with a space before and after each. A `#` stays only before a number. */
function normalised(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const words = bare.match(/#\d+|[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return ` ${words.join(" ")} `;
}

/** Returns the searchable text of an element, without the parts that match the selector `leftOut`. */
function textOf(element, leftOut = ".unsearched, svg") {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const pieces = [];
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement.closest(leftOut)) pieces.push(walker.currentNode.data);
  }
  return normalised(pieces.join(" "));
}

/** Drops an English ending, so that "levels" finds "level" and "crashed" finds "crashes". */
function stem(word) {
  return word.replace(/(?<=[a-z]{3})(?:ies|es|s)$|(?<=[a-z]{4})(?:ing|ed|y)$/, "");
}

/** Returns what a row's text must contain for one word. A number means a thread, if any text names that thread. */
function needleFor(word, texts) {
  if (word.startsWith("#")) return ` ${word} `;
  if (!/^\d+$/.test(word)) return stem(word);
  const thread = ` #${word} `;
  return texts.some((text) => text.includes(thread)) ? thread : ` ${word} `;
}

/** Returns all that a row's text must contain for a query. Words in quotation marks must stand together. */
function needlesFor(query, texts) {
  const needles = [];
  // Splitting at the marks puts what is quoted at the odd indexes.
  for (const [index, part] of query.split(/["“”]/).entries()) {
    const words = normalised(part).trim();
    if (!words) continue;
    if (index % 2 === 1 && words.includes(" ")) needles.push(words);
    else needles.push(...words.split(" ").map((word) => needleFor(word, texts)));
  }
  return needles;
}
