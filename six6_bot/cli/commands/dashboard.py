"""`six6 dashboard`."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import display_path, print_text
from six6_bot.protocol.base import time_of
from six6_bot.replay.folder import holds_replay
from six6_bot.store.disk import encode, write_atomically
from six6_bot.store.files import HEALTH
from six6_bot.views.dashboard import DASHBOARD
from six6_bot.views.dashboard import dashboard as render_dashboard


def dashboard(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: dashboard.html in the base directory.")
    ] = None,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Write the dashboard: one HTML file that needs no network."""
    environment = Environment(base_dir, live=live)
    path = (output or environment.base_dir / DASHBOARD).absolute()
    if path.is_dir():
        path = path / DASHBOARD
    with environment.latest_state() as store:
        html = render_dashboard(store, environment.settings, _present(environment), _link_to_state(environment, path))
        write_atomically(path, encode(html))
    environment.set_step_output("dashboard", str(path))
    print_text(f"Open {display_path(path)} in a browser.")


def _present(environment: Environment) -> datetime:
    """Returns the time that the dashboard takes as now. For a replay that is the time of its last run."""
    if holds_replay(environment.base_dir):
        return time_of(HEALTH.load(environment.store).updated_at) or environment.now
    return environment.now


def _link_to_state(environment: Environment, dashboard_path: Path) -> str:
    """Returns what the links to state files begin with: the branch on the web, or the folder's relative path."""
    if environment.live:
        return environment.state_url
    relative = Path(os.path.relpath(environment.store.root, dashboard_path.parent))
    return quote(relative.as_posix())
