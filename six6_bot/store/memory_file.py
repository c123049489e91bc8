"""Edits `MEMORY.md` and the ledger of facts behind it. A line that a person wrote or edited is never changed."""

import codecs
import re
from datetime import date, datetime, tzinfo
from functools import cached_property

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import OPINIONS, Fact, FactKind
from six6_bot.store.disk import Store
from six6_bot.store.encoding import decode_as_saved
from six6_bot.store.files import EVOLUTION, FACTS, MEMORY
from six6_bot.text.inert import in_file, link_target
from six6_bot.text.markdown import lines_after_opening_fences
from six6_bot.text.phrases import listing

_HEADINGS: dict[FactKind, str] = {
    "note": "## Notes",
    "decision": "## Decisions",
    "release": "## Releases",
    "pattern": "## Recurring troubles",
    "stated": "## Decided in threads",
    "answer": "## Standing answers",
    "learned": "## From what maintainers said",
    "claim": "## Claims by others, unconfirmed",
    "conclusion": "## A model's conclusions, unconfirmed",
    "contradiction": "## Contradictions to settle",
}
_ARCHIVING_RANK = {"claim": -1, "conclusion": -1, "note": 1, "decision": 1, "release": 1}
"""When the page is full, the lowest rank leaves it first, and within a rank the oldest. Other kinds have 0."""
_LEDGER_STATUSES = ("held", "forgotten")
"""A fact with any other status moves to the archive."""
_MOST_LINKS = 4
_LONGEST_EVOLUTION = 200_000
_HEADING = re.compile(r"#{1,6} ")
FACT_ID = re.compile(r"\bfact-[0-9a-f]{8}\b")
_FACT_ENDING = re.compile(r"\) `fact-[0-9a-f]{8}`\s*$")


def line_digest(line: str) -> str:
    """Returns the digest by which the ledger knows a fact's line, and notices that a person has edited it."""
    return digest(line.strip(), length=8)


class MemoryFile:
    """The page `MEMORY.md`, which says what is held, and the ledger, which says why.

    Each change gets a line in the evolution log. Nothing is staged until `save`.
    """

    def __init__(self, store: Store, zone: tzinfo, now: datetime) -> None:
        self._store = store
        self._zone = zone
        self._now = now
        self._ledger = FACTS.load(store)
        self._changes: list[str] = []

    @cached_property
    def _lines(self) -> list[str]:
        """The page's lines, each with its line end. It raises NotUnicode, so such a page is never rewritten."""
        text = _page_as_saved(self._store)
        if "\n" not in text:
            text = self._store.read(MEMORY)  # Lines are split at LF, so ends that are a lone CR cannot be kept.
        if not text.strip("\ufeff \t\r\n"):
            text = "# Memory\n"
        return re.findall(r"[^\n]*\n|[^\n]+", text)

    @cached_property
    def _newline(self) -> str:
        return "\r\n" if any(line.endswith("\r\n") for line in self._lines) else "\n"

    @cached_property
    def _archived(self) -> list[Fact]:
        return [fact for archive in FACTS.archives(self._store) for fact in archive.load(self._store)]

    def get(self, fact_id: str) -> Fact | None:
        """Returns the fact with this id, whatever its status. The archive is read only if the ledger lacks it."""
        in_ledger = next((fact for fact in self._ledger if fact.id == fact_id), None)
        return in_ledger or next((fact for fact in self._archived if fact.id == fact_id), None)

    def held(self) -> list[Fact]:
        """Returns the facts that stand on the page as the bot wrote them. Only these may be changed."""
        on_page = set(map(line_digest, self._lines))
        return [fact for fact in self._ledger if fact.status == "held" and fact.line in on_page]

    def known(self) -> list[Fact]:
        """Returns every fact, including those that were archived, or edited or deleted by hand."""
        return [*self._ledger, *self._archived]

    def has_had(self, text: str, by: date) -> bool:
        """Returns whether a fact with this text is held, or was given up on or after the day `by`.

        Someone who says it again after it was given up means it anew.
        """
        text_digest = digest(text, length=8)
        same = (fact for fact in self.known() if fact.text == text or fact.said == text_digest)
        return any(fact.ended is None or by <= fact.ended for fact in same)

    def supersedable(self) -> list[Fact]:
        """Returns the facts that a newer one can supersede: those held, and those archived only to make room."""
        return [*self.held(), *(fact for fact in self._archived if fact.status == "archived")]

    def forgotten_evidence(self) -> set[str]:
        """Returns the ids of the evidence behind forgotten facts. To delete a fact's line by hand forgets it too."""
        page = "".join(self._lines) if self._changes else self._store.read(MEMORY, errors="replace")  # Ids are ASCII.
        ids_on_page = set(FACT_ID.findall(page))
        evidence_ids: set[str] = set()
        for fact in self._ledger:
            deleted_by_hand = fact.status == "held" and fact.id not in ids_on_page
            # To reject the bot's opinion says nothing against its sources.
            if (fact.status == "forgotten" or deleted_by_hand) and fact.kind not in OPINIONS:
                evidence_ids.update(evidence.id for evidence in fact.evidence)
        return evidence_ids

    def add(self, fact: Fact, day: date, *replacing: Fact | None) -> str:
        """Adds a fact if it is new, and has it supersede those in `replacing`. Returns a sentence that says so."""
        if not fact.line:
            self._ledger.append(fact)
            self._insert_line(fact)
        replaced = list(filter(None, replacing))
        if not replaced:
            self._log_change(day, f"Added `{fact.id}`: {in_file(fact.text)}")
            return f"Kept: {fact.text}"
        for old in replaced:
            if old.status == "archived":
                self._take_from_archive(old)
                self._ledger.append(old)
            else:
                self._remove_line(old)
            old.status = "superseded"
            old.successor = fact.id
            old.ended = day
            self._log_change(day, f"`{fact.id}` supersedes `{old.id}`: {in_file(fact.text)}")
        return f"Kept, in place of {listing(old.id for old in replaced)}: {fact.text}"

    def update(self, fact: Fact, text: str, evidence: list[Evidence], day: date) -> str:
        """Gives a held fact a new text and more evidence. Returns a sentence that says so."""
        index = self._line_index(fact)
        old_text = fact.text
        evidence_by_id = {source.id: source for source in [*fact.evidence, *evidence]}
        fact.evidence = list(evidence_by_id.values())
        fact.text = text
        fact.at = max(source.at for source in fact.evidence)
        self._lines[index] = self._new_line_for(fact)
        change = f"Updated `{fact.id}`: {in_file(text)}"
        if fact.origin == "model":
            change += f" It was: {in_file(old_text)}"
        self._log_change(day, change)
        return f"Updated: {text}"

    def retire(self, fact: Fact, why: Evidence, day: date) -> str:
        """Takes a fact that is no longer true off the page. Returns a sentence that says so."""
        self._remove_line(fact)
        fact.status = "retired"
        fact.ended = day
        self._log_change(day, f"Retired `{fact.id}`, going by {_link(why, '../')}: {in_file(fact.text)}")
        return f"No longer so: {fact.text}"

    def forget(self, fact: Fact, day: date) -> None:
        """Erases a fact's text from the page, the ledger and the archive.

        Its evidence stays, without its notes, so that the fact is not learned from it again.
        """
        fact_line = self._line_even_if_edited(fact)
        while fact_line in self._lines:
            self._remove_at(self._lines.index(fact_line))
        self._take_from_archive(fact)
        evidence = [source.model_copy(update={"note": ""}) for source in fact.evidence]
        erased = fact.model_copy(
            update={"text": "", "line": "", "reason": "", "slot": "", "status": "forgotten", "evidence": evidence}
        )
        erased.ended = day
        erased.said = fact.said or digest(fact.text, length=8)
        self._ledger = _without(self._ledger, fact)
        self._ledger.append(erased)
        self._log_change(day, f"Forgot `{fact.id}`.")

    def remove_hand_written(self, first_line: int, lines: int, day: date) -> None:
        """Removes lines that a person wrote, counting from 1. Call it only when a person has asked for that."""
        start = first_line - 1
        del self._lines[start : start + lines]
        self._log_change(day, "Forgot a hand-written line.")

    def note_quiet(self, day: date) -> None:
        """Says in the evolution log that a day left nothing to keep."""
        self._log_change(day, "Nothing new to keep.")

    def save(self, limit: int) -> None:
        """Stages the page, the ledger and the evolution log, if anything changed. `limit` is the page's characters."""
        if not self._changes:
            return
        self._archive_to_fit(limit)
        month = f"{self._now:%Y-%m}"
        self._save_evolution(month)
        self._store.write(MEMORY, "".join(self._lines))
        self._save_ledger(month)

    def _save_ledger(self, month: str) -> None:
        leaving = [fact for fact in self._ledger if fact.status not in _LEDGER_STATUSES]
        if leaving:
            self._archived.extend(leaving)
            FACTS.archive(month).append(self._store, *leaving)
        self._ledger = [fact for fact in self._ledger if fact.status in _LEDGER_STATUSES]
        FACTS.save(self._store, self._ledger)

    def _save_evolution(self, month: str) -> None:
        """Appends the changes to the evolution log, after moving a log that has grown too long to the archive."""
        earlier = self._store.read(EVOLUTION)
        if len(earlier) > _LONGEST_EVOLUTION:
            self._store.append(f"data/archive/evolution-{month}.md", [earlier])
            self._store.write(EVOLUTION, "# Evolution\n\n")
        self._store.append(EVOLUTION, self._changes)
        self._changes = []

    def _archive_to_fit(self, limit: int) -> None:
        """Archives facts until the page fits. A quarter of the limit stays open to them, however much people wrote."""
        held = sorted(self.held(), key=lambda fact: (_ARCHIVING_RANK.get(fact.kind, 0), fact.at))
        line_sizes = {line_digest(line): len(line) for line in self._lines}
        facts_size = sum(line_sizes[fact.line] for fact in held)
        hand_written_size = sum(map(len, self._lines)) - facts_size
        room = max(limit - hand_written_size, limit // 4)
        archived_ids = []
        for fact in held:
            if facts_size <= room:
                break
            facts_size -= line_sizes[fact.line]
            self._remove_line(fact)
            fact.status = "archived"
            archived_ids.append(fact.id)
        if archived_ids:
            today = self._now.astimezone(self._zone).date()
            self._log_change(today, f"Moved to the archive, where `six6 recall` finds them: {', '.join(archived_ids)}.")

    def _log_change(self, day: date, change: str) -> None:
        self._changes.append(f"- **{day}**: {change}")

    def _take_from_archive(self, fact: Fact) -> None:
        self._archived[:] = _without(self._archived, fact)
        for archive in FACTS.archives(self._store):
            archive.save(self._store, _without(archive.load(self._store), fact))

    def _line_index(self, fact: Fact) -> int:
        """Returns where a held fact stands on the page."""
        return next(index for index, line in enumerate(self._lines) if line_digest(line) == fact.line)

    def _line_even_if_edited(self, fact: Fact) -> str | None:
        """Returns a fact's line by its id. Other lines may mention the id, so it must follow a date or end the line."""
        for line in self._lines:
            if re.search(rf"^(?>.*?\d{{4}}-\d\d-\d\d).*\) `{fact.id}`", line):
                return line
        if fact.status != "held":
            return None
        return next((line for line in self._lines if line.rstrip().endswith(f"`{fact.id}`")), None)

    def _remove_line(self, fact: Fact) -> None:
        self._remove_at(self._line_index(fact))

    def _remove_at(self, index: int) -> None:
        """Removes a fact's line, and the blank line that parted it from the next fact or the one before."""
        del self._lines[index]
        for blank, neighbour in ((index, index + 1), (index - 1, index - 2)):
            if self._is_fact_line(neighbour) and not self._lines[blank].strip():
                del self._lines[blank]
                return

    def _is_fact_line(self, index: int) -> bool:
        return 0 <= index < len(self._lines) and _FACT_ENDING.search(self._lines[index]) is not None

    def _insert_line(self, fact: Fact) -> None:
        """Writes a fact at the end of its section, behind whatever a person has added there.

        A blank line parts it from other facts, and ends the page, since git cannot revert a line once another has been
        added next to it.
        """
        if not self._lines[-1].endswith("\n"):
            self._lines[-1] += self._newline
        heading = _HEADINGS[fact.kind]
        if heading not in map(str.strip, self._lines):
            self._add_section(heading)
        end = self._section_end(heading)
        before = [self._newline] if self._is_fact_line(end - 1) else []
        after = [self._newline] if end == len(self._lines) else []
        self._lines[end:end] = [*before, self._new_line_for(fact), *after]

    def _add_section(self, heading: str) -> None:
        if self._lines[-1].strip():
            self._lines.append(self._newline)
        self._lines += [heading + self._newline, self._newline]

    def _section_end(self, heading: str) -> int:
        """Returns the index after a section's last line of text. An empty section keeps one blank line."""
        lines = self._lines
        start = [line.strip() for line in lines].index(heading) + 1
        code_lines = {start + index for index in lines_after_opening_fences(lines[start:])}
        end = start
        while end < len(lines) and (end in code_lines or not _HEADING.match(lines[end])):
            end += 1
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        return end

    def _new_line_for(self, fact: Fact) -> str:
        """Returns a fact's line for the page, and records the line's digest in the fact."""
        links_by_label = {evidence.label: _link(evidence) for evidence in fact.evidence}
        latest_links = list(links_by_label.values())[-_MOST_LINKS:]
        sources = [in_file(fact.by), f"{fact.at.astimezone(self._zone):%Y-%m-%d}", *latest_links]
        if fact.origin == "model":
            sources.append("as a model read it")
        text = in_file(fact.text, links=fact.kind == "note")
        line = f"- {text} ({', '.join(sources)}) `{fact.id}`"
        fact.line = line_digest(line)
        return line + self._newline


def memory_fact_by_fact(store: Store, fact_ids: list[str]) -> tuple[str, dict[str, str]]:
    """Returns the text of `MEMORY.md` without these facts, and by each one's id the text once that is put back too."""
    lines = _page_as_saved(store).split("\n")
    endings = {fact_id: f" `{fact_id}`" for fact_id in fact_ids}
    missing = {fact_id: line for fact_id, ending in endings.items() for line in lines if line.rstrip().endswith(ending)}
    before = "\n".join(line for line in lines if line not in missing.values())
    after = {}
    for fact_id in list(missing):
        del missing[fact_id]
        after[fact_id] = "\n".join(line for line in lines if line not in missing.values())
    return before, after


def _page_as_saved(store: Store) -> str:
    """Returns `MEMORY.md` with its line ends and its UTF-8 byte order mark, so that a rewrite keeps them."""
    data = store.read_bytes(MEMORY) or b""
    mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) else ""
    return mark + decode_as_saved(data, MEMORY)


def _without(facts: list[Fact], fact: Fact) -> list[Fact]:
    return [other for other in facts if other.id != fact.id]


def _link(evidence: Evidence, to_root: str = "") -> str:
    """Returns a Markdown link to evidence, or only its label. `to_root` is the path up to the state's folder."""
    is_state_file = re.fullmatch(r"\w+/[\w.-]+\.md", evidence.url)
    url = to_root + evidence.url if is_state_file else link_target(evidence.url)
    label = in_file(evidence.label)
    return f"[{label}]({url})" if url else label
