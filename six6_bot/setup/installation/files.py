"""The files that a repository gets, and their texts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from six6_bot import __version__
from six6_bot.setup.installation.pin import Pin
from six6_bot.store.config_files import bundled
from six6_bot.store.disk import write_atomically
from six6_bot.store.settings_file import SETTINGS_FILE

WORKFLOW_FILE = ".github/workflows/six6.yml"
DEPENDABOT_FILE = ".github/dependabot.yml"
SKILL_FILE = ".agents/skills/six6/SKILL.md"
TEMPLATES = Path(__file__).parents[2] / "templates" / "install"


@dataclass(frozen=True)
class InstalledFile:
    """One of the bot's files. `text` is what a new one holds, whether or not it was written."""

    name: str
    text: str
    was_written: bool


def install_files(root: Path, pin: Pin, *, with_dependabot: bool) -> Iterator[InstalledFile]:
    """Writes each of the bot's files that the checkout lacks, and yields what became of each."""
    texts = {WORKFLOW_FILE: workflow_text(pin), SETTINGS_FILE: _template("settings.yml")}
    if with_dependabot:
        texts[DEPENDABOT_FILE] = _template("dependabot.yml")
    for name, text in texts.items():
        yield _install(root, name, text)


def install_skill(root: Path) -> InstalledFile:
    """Writes the skill for coding agents, unless the checkout has it."""
    return _install(root, SKILL_FILE, (bundled("skills") / "six6/SKILL.md").read_text(encoding="utf-8"))


def _install(root: Path, name: str, text: str) -> InstalledFile:
    if existing := existing_name(root, name):
        return InstalledFile(existing, text, was_written=False)
    write_atomically(root / name, text.encode())
    return InstalledFile(name, text, was_written=True)


def workflow_text(pin: Pin, template: str = "workflow.yml") -> str:
    """Returns the workflow as this version writes it, or as the release with this template did."""
    return _template(template).replace("VERSION", __version__).replace("OWNER/six6-bot@COMMIT", pin.with_comment)


def existing_name(root: Path, name: str) -> str:
    """Returns the name under which the file is there, with either of YAML's endings, or "". A broken link counts."""
    for spelling in (name, name.removesuffix(".yml") + ".yaml"):
        if (root / spelling).exists() or (root / spelling).is_symlink():
            return spelling
    return ""


def has_dependabot_for_actions(root: Path) -> bool:
    """Says whether Dependabot is set to update the repository's workflows."""
    path = root / (existing_name(root, DEPENDABOT_FILE) or DEPENDABOT_FILE)
    if not path.is_file():
        return False
    return any(b"github-actions" in line.partition(b"#")[0] for line in path.read_bytes().splitlines())


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")
