"""`MEMORY.md`, with the ledger behind it. A line that a person wrote or edited is never changed."""

import codecs
import re
from datetime import date, datetime, tzinfo
from functools import cached_property

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import Fact, FactKind
from six6_bot.store.disk import Store, decode
from six6_bot.store.files import EVOLUTION, FACTS, MEMORY
from six6_bot.text.inert import in_file, link_target

_HEADINGS: dict[FactKind, str] = {
    "note": "## Notes",
    "decision": "## Decisions",
    "release": "## Releases",
    "pattern": "## Recurring troubles",
    "learned": "## From what maintainers said",
    "claim": "## Claims by others, unconfirmed",
}
_LAST_TO_GO = ("note", "decision", "release")
_MOST_LINKS = 4
_LONGEST_EVOLUTION = 200_000
FACT_ID = re.compile(r"\bfact-[0-9a-f]{8}\b")


def line_digest(line: str) -> str:
    return digest(line.strip(), length=8)


class MemoryFile:
    """The page says what is held, and the ledger says why. Nothing is staged until `save`."""

    def __init__(self, store: Store, zone: tzinfo, now: datetime) -> None:
        self._store, self._zone, self._now = store, zone, now
        raw = store.read_bytes(MEMORY) or b""
        # UTF-8 keeps its mark and its line ends. Any other way of saving becomes that.
        is_other = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in raw[:4] or b"\n" not in raw
        text = decode(raw) if is_other else raw.decode("utf-8", "surrogateescape")
        self._lines = re.findall(r"[^\n]*\n|[^\n]+", text if text.strip() else "# Memory\n")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._ledger = FACTS.load(store)
        self._changes: list[str] = []

    @cached_property
    def _archived(self) -> list[Fact]:
        return [fact for archive in FACTS.archives(self._store) for fact in archive.load(self._store)]

    def get(self, fact_id: str) -> Fact | None:
        """Whatever has become of it."""
        found = next((fact for fact in self._ledger if fact.id == fact_id), None)
        return found or next((fact for fact in self._archived if fact.id == fact_id), None)

    def held(self) -> list[Fact]:
        """The facts that stand on the page as they were written. Only these may be changed."""
        written = set(map(line_digest, self._lines))
        return [fact for fact in self._ledger if fact.status == "held" and fact.line in written]

    def known(self) -> list[Fact]:
        """Those that were archived, edited or deleted by hand too."""
        return [*self._ledger, *self._archived]

    def has_had(self, text: str, by: date) -> bool:
        """Whether this is held, or was given up on or after that day. To say it again later is to mean it anew."""
        same = (fact for fact in self.known() if fact.text == text or fact.said == digest(text, length=8))
        return any(fact.ended is None or by <= fact.ended for fact in same)

    def standing(self) -> list[Fact]:
        """The facts that a newer one can supersede: those held, and those archived only to make room."""
        return [*self.held(), *(fact for fact in self._archived if fact.status == "archived")]

    def forgotten_evidence(self) -> set[str]:
        """To delete a fact's line by hand is to forget it too."""
        on_page = set(FACT_ID.findall("".join(self._lines)))
        gone = [fact for fact in self._ledger if fact.status == "forgotten" or fact.id not in on_page]
        return {item.id for fact in gone if fact.status in ("held", "forgotten") for item in fact.evidence}

    def add(self, fact: Fact, day: date, replacing: Fact | None = None) -> str:
        """Says what changed, as do `update` and `retire`."""
        self._ledger.append(fact)
        self._insert(fact)
        if replacing is None:
            return self._note(day, f"Added `{fact.id}`: {in_file(fact.text)}", f"Kept: {fact.text}")
        if replacing.status == "archived":
            self._take_from_archive(replacing)
            self._ledger.append(replacing)
        else:
            self._remove(replacing)
        replacing.status, replacing.successor, replacing.ended = "superseded", fact.id, day
        change = f"`{fact.id}` supersedes `{replacing.id}`: {in_file(fact.text)}"
        return self._note(day, change, f"Kept, in place of {replacing.id}: {fact.text}")

    def update(self, fact: Fact, text: str, evidence: list[Evidence], day: date) -> str:
        place, was = self._place(fact), fact.text
        fact.evidence = list({item.id: item for item in [*fact.evidence, *evidence]}.values())
        fact.text, fact.at = text, max(item.at for item in fact.evidence)
        self._lines[place] = self._written(fact)
        before = f" It was: {in_file(was)}" * (fact.origin == "model")
        return self._note(day, f"Updated `{fact.id}`: {in_file(text)}{before}", f"Updated: {text}")

    def retire(self, fact: Fact, why: Evidence, day: date) -> str:
        self._remove(fact)
        fact.status, fact.ended = "retired", day
        change = f"Retired `{fact.id}`, going by {_link(why, '../')}: {in_file(fact.text)}"
        return self._note(day, change, f"No longer so: {fact.text}")

    def forget(self, fact: Fact, day: date) -> None:
        """Only the ids of its evidence stay, so that it is not learned from them again."""
        # Its line may have been edited, and other lines may mention it.
        own = [line for line in self._lines if re.search(rf"\d{{4}}-\d\d-\d\d.*\) `{fact.id}`", line)]
        own = own or [line for line in self._lines if fact.status == "held" and line.rstrip().endswith(f"`{fact.id}`")]
        self._lines = [line for line in self._lines if line not in own[:1]]
        self._take_from_archive(fact)
        evidence = [item.model_copy(update={"note": ""}) for item in fact.evidence]
        trace = fact.model_copy(
            update={"text": "", "line": "", "slot": "", "status": "forgotten", "evidence": evidence}
        )
        trace.ended, trace.said = day, fact.said or digest(fact.text, length=8)
        self._ledger = [*(other for other in self._ledger if other.id != fact.id), trace]
        self._note(day, f"Forgot `{fact.id}`.", "")

    def strike(self, first_line: int, lines: int, day: date) -> None:
        """Removes what a person wrote, which is done only at a person's word."""
        del self._lines[first_line - 1 : first_line - 1 + lines]
        self._note(day, "Forgot a hand-written line.", "")

    def note_quiet(self, day: date) -> None:
        self._note(day, "Nothing new to keep.", "")

    def save(self, limit: int) -> None:
        if not self._changes:
            return
        self._fit(limit)
        self._store.write(MEMORY, "".join(self._lines))
        month = f"{self._now:%Y-%m}"
        if leaving := [fact for fact in self._ledger if fact.status not in ("held", "forgotten")]:
            self._archived.extend(leaving)
            FACTS.archive(month).append(self._store, *leaving)
        self._ledger = [fact for fact in self._ledger if fact.status in ("held", "forgotten")]
        FACTS.save(self._store, self._ledger)
        if len(earlier := self._store.read(EVOLUTION)) > _LONGEST_EVOLUTION:
            self._store.append(f"data/archive/evolution-{month}.md", [earlier])
            self._store.write(EVOLUTION, "# Evolution\n\n")
        self._store.append(EVOLUTION, self._changes)
        self._changes = []

    def _fit(self, limit: int) -> None:
        """A quarter of the limit stays open to facts, however much people have written."""
        held = sorted(self.held(), key=lambda fact: (fact.kind in _LAST_TO_GO, fact.kind != "claim", fact.at))
        sizes = {line_digest(line): len(line) for line in self._lines}
        ours = sum(sizes[fact.line] for fact in held)
        excess = ours - max(limit - (sum(map(len, self._lines)) - ours), limit // 4)
        moved = []
        for fact in held:
            if excess > 0:
                excess -= sizes[fact.line]
                self._remove(fact)
                fact.status = "archived"
                moved.append(fact.id)
        if moved:
            today = self._now.astimezone(self._zone).date()
            self._note(today, f"Moved to the archive, where `six6 recall` finds them: {', '.join(moved)}.", "")

    def _note(self, day: date, change: str, told: str) -> str:
        self._changes.append(f"- **{day}**: {change}")
        return told

    def _take_from_archive(self, fact: Fact) -> None:
        self._archived[:] = [other for other in self._archived if other.id != fact.id]
        for archive in FACTS.archives(self._store):
            archive.save(self._store, [other for other in archive.load(self._store) if other.id != fact.id])

    def _place(self, fact: Fact) -> int:
        return next(place for place, line in enumerate(self._lines) if line_digest(line) == fact.line)

    def _remove(self, fact: Fact) -> None:
        del self._lines[self._place(fact)]

    def _insert(self, fact: Fact) -> None:
        """At the end of its section, behind whatever a person has added there."""
        lines, heading = self._lines, _HEADINGS[fact.kind]
        lines[-1] += self._newline * (not lines[-1].endswith("\n"))
        if heading not in map(str.strip, lines):
            lines += [self._newline] * bool(lines[-1].strip()) + [heading + self._newline, self._newline]
        start = [line.strip() for line in lines].index(heading) + 1
        end, fenced = start, False
        while end < len(lines) and (fenced or not re.match(r"#{1,6} ", lines[end])):
            fenced ^= lines[end].lstrip().startswith(("```", "~~~"))
            end += 1
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        lines.insert(end, self._written(fact))

    def _written(self, fact: Fact) -> str:
        links = list({item.label: _link(item) for item in fact.evidence}.values())[-_MOST_LINKS:]
        receipt = ", ".join([in_file(fact.by), f"{fact.at.astimezone(self._zone):%Y-%m-%d}", *links])
        text = in_file(fact.text, links=fact.kind == "note")
        line = f"- {text} ({receipt}{', as a model read it' * (fact.origin == 'model')}) `{fact.id}`"
        fact.line = line_digest(line)
        return line + self._newline


def _link(evidence: Evidence, to_root: str = "") -> str:
    url = to_root + evidence.url if re.fullmatch(r"\w+/[\w.-]+\.md", evidence.url) else link_target(evidence.url)
    return f"[{in_file(evidence.label)}]({url})" if url else in_file(evidence.label)
