"""`six6 why`: everything on record about one finding, decision, thought or signal."""

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.settings import Settings
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS, SUBCONSCIOUS
from six6_bot.store.signal_log import SignalLog
from six6_bot.text.inert import printable
from six6_bot.text.templates import render
from six6_bot.views.links import Links
from six6_bot.views.log import plain


def why(store: Store, settings: Settings, wanted: str) -> str:
    """`wanted` is an id from the brief or the log, a signal's id, or an issue's number."""
    number = int(wanted.lstrip("#")) if wanted.lstrip("#").isdecimal() else None

    def meant(own_id: object, evidence: list[Evidence]) -> bool:
        return str(own_id) == wanted or any(number and item.number == number for item in evidence[:1])

    decisions = [d for d in DECISIONS.load(store) if meant(d.id, d.finding.evidence) or d.issue_number == number != 0]
    open_now = [finding for finding in FINDINGS.load(store).open if meant(finding.id, finding.evidence)]
    findings = {finding.id: finding for finding in [*(decision.finding for decision in decisions), *open_now]}
    entries = [e for e in SUBCONSCIOUS.load(store).entries() if meant(e.id, e.evidence or []) and e.id not in findings]
    ids = {wanted, *findings, *(str(entry.id) for entry in entries)}
    history = [
        f"{name[7:17]} {plain(line)}"
        for name in daily_log.days(store)
        for line in store.read(name).splitlines()
        if any(f"`{known}`" in line for known in ids)
    ]
    signals = []
    if not (findings or entries or history):
        signals = [s for s in SignalLog(store).after(0) if s.id == wanted or s.subject.endswith(f"#{number}")]
        if not signals:
            raise Six6Error(f"Nothing is known about {wanted}", "Use an id from `six6 log`, or an issue's number.")
    values = {"findings": findings.values(), "decisions": {decision.id: decision for decision in decisions}}
    values |= {"entries": entries, "history": history, "signals": signals}
    return printable(render("why", **values, zone=settings.zone, origin=Links.origin))
