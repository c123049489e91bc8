"""The dashboard: one HTML file that holds all that it shows, and makes no request."""

import base64
import hashlib
from datetime import datetime
from functools import partial
from pathlib import Path

from markupsafe import Markup

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.jobs import JOBS
from six6_bot.protocol.links import Links
from six6_bot.protocol.settings import Settings
from six6_bot.rules import call_rule
from six6_bot.rules.proposed_change import ProposedChange
from six6_bot.rules.quoting import Quotation
from six6_bot.store.disk import Store
from six6_bot.store.files import FINDINGS, HEALTH, OUTBOX, REMINDERS, STATUS_ISSUE
from six6_bot.text.templates import render
from six6_bot.text.terms import STOP_WORDS
from six6_bot.threads.world import World
from six6_bot.views.brief import compose_brief
from six6_bot.views.dashboard.brief_panel import brief_panel
from six6_bot.views.dashboard.condition import OUT_OF_DATE_AFTER, condition_of
from six6_bot.views.dashboard.cost_panel import cost_panel
from six6_bot.views.dashboard.decisions_panel import decisions_panel
from six6_bot.views.dashboard.deployment import Deployment
from six6_bot.views.dashboard.html import HtmlFormatter
from six6_bot.views.dashboard.memory_panel import memory_panel
from six6_bot.views.dashboard.pulse_panel import pulse_panel
from six6_bot.views.dashboard.routines_panel import routines_panel
from six6_bot.views.dashboard.seeds_panel import seeds_panel
from six6_bot.views.dashboard.subconscious_panel import subconscious_panel
from six6_bot.views.grounds import with_grounds
from six6_bot.views.log import conclusions

_ASSETS = Path(__file__).parents[2] / "templates" / "dashboard"
_SCRIPTS = ("age.js", "copy.js", "search.js", "rows.js")


def dashboard(store: Store, settings: Settings, now: datetime, state_page: str, deployment: Deployment) -> str:
    """Returns the dashboard's HTML. `state_page` is the address under which the state's own files can be opened."""
    condition = condition_of(store, deployment, now)
    # An age would count up to now, although nothing is known of the time since the project was last read.
    gives_ages = not condition.silent_for and not condition.unread_since
    brief = compose_brief(store, settings, now, dated=gives_ages, checks=condition.checks)
    world = World(store, FINDINGS.view(store).project, settings)
    return _render_page(
        "page",
        world.project or deployment.project,
        HtmlFormatter(zone=settings.zone, state_page=state_page),
        now,
        settings=settings,
        deployment=deployment,
        condition=condition,
        brief=brief,
        lines=brief_panel(brief, REMINDERS.view(store).reminders, world, now),
        pulse=pulse_panel(world, settings, condition.unread_since or condition.known_until(now)),
        seeds=seeds_panel(store, settings, now),
        decisions=decisions_panel(store, settings, now),
        memory=memory_panel(store, settings),
        routines=routines_panel(store),
        thoughts=conclusions(store),
        subconscious=subconscious_panel(store, settings, condition.known_until(now)),
        cost=cost_panel(store, settings, now),
        health=HEALTH.view(store),
        jobs={job.name: job.does for job in JOBS},
        unsent=[write for write in OUTBOX.view(store) if not write.settled],
        status_issue=STATUS_ISSUE.view(store),
        quotations=partial(_quotations, world=world),
        with_grounds=partial(with_grounds, world=world),
        origin=Links.origin,
        stop_words=sorted(STOP_WORDS),
        proposal_rule=ProposedChange.name,
    )


def fault_page(error: Six6Error, settings: Settings, now: datetime, deployment: Deployment) -> str:
    """Returns the page that stands in for the dashboard when the state cannot be read."""
    html = HtmlFormatter(zone=settings.zone, state_page="")
    return _render_page("fault", deployment.project, html, now, error=error, deployment=deployment)


def _quotations(finding: Finding, world: World) -> list[Quotation]:
    return call_rule(finding, lambda rule: rule.question.quotations(finding, world))


def _render_page(name: str, project: str, html: HtmlFormatter, now: datetime, **values: object) -> str:
    script = Markup().join(map(_read_asset, _SCRIPTS))
    return render(
        f"dashboard/{name}.html",
        project=project.rpartition("/")[2] or "six6",
        html=html,
        now=now,
        out_of_date_at=now + OUT_OF_DATE_AFTER,
        style=_read_asset("style.css"),
        script=script,
        script_hash=_policy_hash(script),
        **values,
    )


def _read_asset(name: str) -> Markup:
    return Markup((_ASSETS / name).read_text(encoding="utf-8"))


def _policy_hash(script: str) -> str:
    """Returns the hash by which the page's Content-Security-Policy allows this one script."""
    script_digest = hashlib.sha256(script.encode()).digest()
    return "sha256-" + base64.b64encode(script_digest).decode()
