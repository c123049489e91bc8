"""The part of the migration to format 3 that gives each of a model's thoughts one record, in the subconscious.

Format 2 held the important ones a second time, in the findings' `by_models`. Format 1 kept a model's remark only on
the rule's finding.
"""

from six6_bot.protocol.base import Record
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import MODEL_SHOWN_FROM
from six6_bot.store.disk import Store
from six6_bot.store.files import FINDINGS, SUBCONSCIOUS
from six6_bot.store.records import Damage, Document


class _HeldFinding(Record):
    finding: Finding
    read_up_to: int
    overtaken: str = ""


class _OldFindings(Record):
    open: list[Finding] = []
    by_models: list[_HeldFinding] = []


def gather_thoughts(store: Store) -> None:
    """Sets aside each thought that the subconscious lacks."""
    old = Document(FINDINGS.name, _OldFindings).parse(store.read_bytes(FINDINGS.name) or b"{}")
    if isinstance(old, Damage):
        return
    entries = [_held_as_entry(held) for held in old.by_models]
    if not entries:
        entries = [_remark_as_entry(finding) for finding in old.open if finding.remark]

    subconscious = SUBCONSCIOUS.load(store)
    known_ids = {entry.id for entry in subconscious.entries()}
    subconscious.set_aside += [entry for entry in entries if entry.id not in known_ids]
    for entry in subconscious.all_entries():
        if entry.origin == "model":
            entry.read_up_to = entry.read_up_to or entry.newest
    SUBCONSCIOUS.save(store, subconscious)

    findings = FINDINGS.load(store)
    (findings.model_extra or {}).pop("by_models", None)
    FINDINGS.save(store, findings)


def _held_as_entry(held: _HeldFinding) -> Entry:
    """The length of a step of decay is a setting, so a thought keeps the time that it had left, and one step more."""
    entry = Entry.of(held.finding)
    entry.read_up_to = held.read_up_to
    entry.overtaken = held.overtaken
    if held.finding.fades:
        entry.strength = 1
        entry.decayed_at = held.finding.fades
    return entry


def _remark_as_entry(finding: Finding) -> Entry:
    entry = Entry.of(finding)
    entry.id = f"{finding.id}-remark"
    entry.origin = "model"
    entry.summary = finding.remark
    entry.importance = MODEL_SHOWN_FROM
    return entry
