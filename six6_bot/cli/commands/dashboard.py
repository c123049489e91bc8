"""`six6 dashboard`."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.last_run import find_last_run
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import display_path, print_message, print_text
from six6_bot.modules.monitor import as_check
from six6_bot.protocol.errors import ForgeError, NotRecorded, Six6Error
from six6_bot.replay.folder import holds_replay
from six6_bot.store.disk import write_atomically
from six6_bot.store.encoding import encode
from six6_bot.store.files import DASHBOARD
from six6_bot.store.unreadable import page_names, unreadable_among, unreadable_notices
from six6_bot.views.dashboard import dashboard as render_dashboard
from six6_bot.views.dashboard import fault_page
from six6_bot.views.dashboard.deployment import Deployment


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
    try:
        with environment.latest_state():
            fault = write_page(environment, path)
    except (NotRecorded, ForgeError) as error:
        _write_fault_page(environment, path, error)
        fault = error
    for notice in unreadable_notices(environment.store):
        print_message(str(notice))
    environment.set_step_output("dashboard", str(path))
    print_text(f"Open {display_path(path)} in a browser.")
    if fault:
        raise fault


def local_deployment(environment: Environment, mind: Path) -> Deployment:
    """Returns how this user reaches the local mind in a folder, from wherever the page is read."""
    is_default = mind == environment.base_dir and not environment.user_named_base_dir
    return Deployment(
        program=environment.program,
        working_folder=Path.cwd(),
        base_dir="" if is_default else display_path(mind),
        home_folder=Path.home(),
        is_replay=holds_replay(mind),
    )


def write_page(environment: Environment, path: Path) -> Six6Error | None:
    """Writes the dashboard. For a damaged state it writes a page that says so, and returns the error."""
    store = environment.store
    deployment = _deployment(environment)
    deployment.last_run, notices = find_last_run(environment)
    try:
        unreadable_among(store, page_names(store))  # The page shows old logs too.
        deployment.checks = [as_check(notice) for notice in [*notices, *unreadable_notices(store)]]
        state_page = _link_to_state(environment, path)
        html = render_dashboard(store, environment.settings, environment.present, state_page, deployment)
    except Six6Error as error:
        _write_fault_page(environment, path, error)
        return error
    write_atomically(path, encode(html))
    return None


def _write_fault_page(environment: Environment, path: Path, error: Six6Error) -> None:
    write_atomically(path, encode(fault_page(error, environment.settings, environment.now, _deployment(environment))))


def _deployment(environment: Environment) -> Deployment:
    if environment.live:
        deployment = Deployment(is_live=True, repo_url=environment.repo_url, thoughts_url=environment.thoughts_url)
    else:
        deployment = local_deployment(environment, environment.base_dir)
    deployment.project = environment.repo or environment.root.name
    return deployment


def _link_to_state(environment: Environment, dashboard_path: Path) -> str:
    """Returns what the links to state files begin with: the branch on the web, or the folder's relative path."""
    if environment.live:
        return environment.state_url
    relative = Path(os.path.relpath(environment.store.root, dashboard_path.parent))
    return quote(relative.as_posix())
