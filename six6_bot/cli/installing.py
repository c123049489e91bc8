"""`six6 install`."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote, urlsplit

import typer

from six6_bot.adapters.git import Git
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, say
from six6_bot.protocol.errors import UsageError
from six6_bot.store.disk import write_atomically
from six6_bot.store.settings_file import SETTINGS_FILE

_WORKFLOW = ".github/workflows/six6.yml"
_TEMPLATES = Path(__file__).parents[1] / "templates" / "install"
_PIN = re.compile(r"[\w-]+/[\w.-]+@\w[\w./-]*", re.ASCII)
_ON_A_FORGE = re.compile(r"(?:https://|ssh://|git@)[^/]+[:/]([\w-]+/[\w.-]+?)(?:\.git)?/?")


def install(
    source: Annotated[
        str, typer.Option("--from", metavar="OWNER/REPO@REF", help="Default: where this copy was installed from.")
    ] = "",
    base_dir: BaseDir = None,
) -> None:
    """Add the bot to this repository: one workflow and the settings. Nothing is overwritten."""
    environment = Environment(base_dir)
    if not environment.in_checkout:
        raise UsageError("This folder is not a git checkout", "Run it in a clone of the repository that gets the bot.")
    pin = source.strip() or _installed_from(environment)
    if not _PIN.fullmatch(pin):
        fault = f"--from: {source!r} is not a place on GitHub" if source else "This copy did not come from GitHub"
        raise UsageError(fault, "Say where Actions can get six6-bot, as in: six6 install --from owner/six6-bot@COMMIT")
    if pin.endswith(("@COMMIT", "@REF")):
        raise UsageError(
            f"--from: {pin} is only the example", "Put in the owner of your six6-bot, and a commit's hash."
        )
    files = {
        _WORKFLOW: (_TEMPLATES / "workflow.yml").read_text(encoding="utf-8").replace("OWNER/six6-bot@COMMIT", pin),
        SETTINGS_FILE: (_TEMPLATES / "settings.yml").read_text(encoding="utf-8"),
    }
    wrote = False
    for name, text in files.items():
        path = environment.root / name
        if any(twin.exists() or twin.is_symlink() for twin in (path, path.with_suffix(".yaml"))):
            is_behind = name == _WORKFLOW and not (path.is_file() and pin.encode() in path.read_bytes().split())
            say(f"Kept {name} as it is." + f" To upgrade, set its `uses:` line to {pin}." * is_behind)
            continue
        write_atomically(path, text.encode())
        say(f"Wrote {name}:\n\n" + "".join(f"    {line}".rstrip() + "\n" for line in text.splitlines()) + " ")
        wrote = True
    if wrote:
        say('Commit and push these, then press "Run workflow" under Actions > six6.')
        say("Whoever can read this repository can read the bot's branch and Issues.")


def _installed_from(environment: Environment) -> str:
    """pip records the address and the commit of a git install, and the folder of an install from a clone."""
    try:
        record = json.loads(metadata.distribution("six6-bot").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    url, commit = record.get("url", ""), record.get("vcs_info", {}).get("commit_id")
    folder = Path(unquote(urlsplit(url).path))
    if url.startswith("file:") and (folder / ".git").exists():
        clone = Git(folder, environment.variables)
        url, commit = clone.ask("remote", "get-url", "origin") or "", commit or clone.ask("rev-parse", "HEAD")
    found = _ON_A_FORGE.fullmatch(url)
    return f"{found[1]}@{commit}" if found and commit else ""
