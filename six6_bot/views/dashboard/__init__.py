"""The dashboard: one HTML file that holds all that it shows, and makes no request."""

import base64
import hashlib
from datetime import datetime
from pathlib import Path

from markupsafe import Markup

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.settings import Settings
from six6_bot.rules import rule_of
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, HEALTH
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief
from six6_bot.views.dashboard import panels
from six6_bot.views.dashboard.html import HtmlFormatter
from six6_bot.views.dashboard.subconscious_panel import subconscious_panel
from six6_bot.views.usage import usage_report

DASHBOARD = "dashboard.html"
_ASSETS = Path(__file__).parents[2] / "templates" / "dashboard"
_MOST_DECISIONS = 200


def dashboard(store: Store, settings: Settings, now: datetime, state_page: str = "") -> str:
    """Returns the dashboard's HTML. `state_page` is the address under which the state's own files can be opened."""
    script = _read_asset("search.js")
    return render(
        "dashboard/page.html",
        style=_read_asset("style.css"),
        script=script,
        script_hash=_policy_hash(script),
        brief=compose_brief(store, settings, now, just_read=False),
        subconscious=subconscious_panel(store, settings, now),
        seed_cards=panels.seed_cards(store, now),
        ideas=settings.ideas,
        decisions=_decisions_to_show(store),
        memory_rows=panels.memory_rows(store, settings),
        usage=usage_report(store, settings, now),
        spending=panels.spending_chart(store, settings, now),
        health=HEALTH.load(store),
        html=HtmlFormatter(zone=settings.zone, state_page=state_page),
    )


def _read_asset(name: str) -> Markup:
    return Markup((_ASSETS / name).read_text(encoding="utf-8"))


def _policy_hash(script: str) -> str:
    """Returns the hash by which the page's Content-Security-Policy allows this one script."""
    script_digest = hashlib.sha256(script.encode()).digest()
    return "sha256-" + base64.b64encode(script_digest).decode()


def _decisions_to_show(store: Store) -> list[Decision]:
    """Returns the open questions and then the settled ones, each newest first."""
    decisions = [decision for decision in DECISIONS.load(store) if rule_of(decision.finding).is_listed_as_decision]
    decisions.sort(key=lambda decision: (decision.pending, decision.raised_at), reverse=True)
    return decisions[:_MOST_DECISIONS]
