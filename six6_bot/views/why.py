"""`six6 why`: everything on record about one finding, decision, thought, fact, seed or signal."""

import re

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.links import Links
from six6_bot.protocol.settings import Settings
from six6_bot.recall.passages import hand_written
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FACTS, FINDINGS, SEEDS, SUBCONSCIOUS
from six6_bot.store.signal_log import all_signals
from six6_bot.text.inert import link_target, markdown, one_line, printable, without_trail
from six6_bot.text.templates import render
from six6_bot.views.log import as_read

_MOST_LINES = 30


def why(store: Store, settings: Settings, wanted: str) -> str:
    """`wanted` is an id from the brief, the log or the memory, a signal's id, or an issue's number."""
    store.prefetch(store.names("memory/*"))
    wanted = re.sub(r"^\S+\.(?:md|jsonl)#", "", wanted)
    if line := hand_written(store).get(wanted):
        return (
            f"{wanted}: {one_line(line.text)}\n  A person wrote it at MEMORY.md:{line.line}, and `git blame` says who."
        )
    number = int(wanted.lstrip("#")) if wanted.lstrip("#").isdecimal() else None

    def meant(own_id: object, evidence: list[Evidence]) -> bool:
        return str(own_id) == wanted or any(number and item.number == number for item in evidence)

    asked = [decision for decision in DECISIONS.with_archived(store) if decision.finding.rule != "seed"]
    decisions = [d for d in asked if meant(d.id, d.finding.evidence[:1]) or d.issue_number == number != 0]
    open_now = [finding for finding in FINDINGS.load(store).open if meant(finding.id, finding.evidence[:1])]
    findings = {finding.id: finding for finding in [*(decision.finding for decision in decisions), *open_now]}
    entries = [e for e in SUBCONSCIOUS.load(store).entries() if meant(e.id, (e.evidence or [])[:1])]
    facts = [f for f in FACTS.with_archived(store) if meant(f.id, f.evidence)]
    seeds = [
        s for s in SEEDS.with_archived(store) if meant(s.id, s.evidence) or (s.planting and s.planting.number == number)
    ]
    ids = {wanted, *findings, *(str(entry.id) for entry in entries), *(seed.id for seed in seeds)}
    history = [
        f"{name[7:17]} {as_read(line)}"
        for name in daily_log.days(store)
        for line in store.read(name).splitlines()
        if any(f"`{known}`" in line for known in ids)
    ]
    signals = []
    if not (findings or entries or history or facts or seeds):
        signals = [s for s in all_signals(store) if s.id == wanted or s.subject.endswith(f"#{number}")]
        if not signals:
            remedy = "Use an id from the brief, the log or MEMORY.md, or an issue's number."
            raise Six6Error(f"Nothing is known about {wanted}", remedy)
    told = render(
        "why",
        findings=findings.values(),
        decisions={decision.id: decision for decision in decisions},
        entries=[entry for entry in entries if entry.id not in findings],
        facts=facts,
        seeds=seeds,
        history=history[-_MOST_LINES:],
        signals=signals[-_MOST_LINES:],
        zone=settings.zone,
        origin=Links.origin,
    )
    return printable(told)


def as_markdown(told: str, links: Links) -> str:
    """For a comment. Outside text has single spaces, so an address after two of them is one of ours."""
    lines = []
    for line in told.splitlines():
        text, _, url = line.rpartition("  http")
        target = link_target(f"http{url}") if text.strip() else ""
        quiet = target if links.home is None or f"/{links.home}/" in target else without_trail(target)
        shown = markdown((text if target else line).strip().removeprefix("- ")) + f" ([link]({quiet}))" * bool(quiet)
        lines.append(f"- {shown}" if line.startswith(" ") else f"\n{shown}")
    return "\n".join(lines)
