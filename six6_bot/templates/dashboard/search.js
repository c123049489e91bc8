// Matches what was typed against the text of rows. Case, accents and most punctuation make no difference.

/** Returns the words of a text, with a space before and after each. The signs of "#12", "C#" and "C++" stay. */
function normalised(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const words = bare.match(/#\d+|[\p{L}\p{M}\p{N}]+(?:\+\+|#(?!\d))?/gu) ?? [];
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

/** Returns what a row's text must contain for one word. A short one must stand alone, if it does so anywhere. */
function needleFor(word, texts) {
  const alone = ` ${word} `;
  if (/^\d+$|[#+]/.test(word)) return alone;
  return /^[a-z]{1,3}$/.test(word) && texts.some((text) => text.includes(alone)) ? alone : stem(word);
}

/** Returns what to look for, without words such as "why" and "did". Words in quotation marks must stand together. */
function needlesFor(query, stopWords, texts) {
  // "21" or "issue 21" means the thread, if there is one. Beside other words it is a number, as in "Python 3.10".
  const thread = ` #${query.trim().replace(/^(?:issue|pr|pull request|discussion) +#?/i, "")} `;
  if (texts.some((text) => text.includes(thread))) return [thread];
  const terms = [];
  // Splitting at the marks puts what is quoted at the odd indexes.
  for (const [index, part] of query.split(/["“”]/).entries()) {
    const words = normalised(part).trim();
    if (words) terms.push(...(index % 2 === 1 ? [words] : words.split(" ")));
  }
  const telling = terms.filter((term) => !stopWords.includes(term));
  return (telling.length ? telling : terms).map((term) => (term.includes(" ") ? term : needleFor(term, texts)));
}
