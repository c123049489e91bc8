"""The dashboard: one HTML file that holds all that it shows, and makes no request."""

import base64
import hashlib
from datetime import datetime
from pathlib import Path

from markupsafe import Markup

from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, HEALTH
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief
from six6_bot.views.dashboard import panels
from six6_bot.views.dashboard.html import Html
from six6_bot.views.usage import usage_report

DASHBOARD = "dashboard.html"
_ASSETS = Path(__file__).parents[2] / "templates" / "dashboard"
_MOST_DECISIONS = 200


def dashboard(store: Store, settings: Settings, now: datetime, state_page: str = "") -> str:
    """`state_page` is where the state's own files can be opened."""
    decisions = [decision for decision in DECISIONS.load(store) if decision.finding.rule != "order"]
    decisions.sort(key=lambda decision: (decision.pending, decision.raised_at), reverse=True)
    style, script = (Markup((_ASSETS / name).read_text(encoding="utf-8")) for name in ("style.css", "search.js"))
    return render(
        "dashboard/page.html",
        style=style,
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        brief=compose_brief(store, settings, now, just_read=False),
        mind=panels.subconscious(store, settings, now),
        garden=panels.garden(store, settings, now),
        ideas=settings.ideas,
        decisions=decisions[:_MOST_DECISIONS],
        memory=panels.memory(store, settings),
        usage=usage_report(store, settings, now),
        spending=panels.spending(store, settings, now),
        health=HEALTH.load(store),
        h=Html(settings.zone, state_page),
    )
