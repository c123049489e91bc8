"""GitHub's push protection, as a pre-receive hook for the real-git `Deployment`.

    protection = PushProtection(bot, "swordfish")
    bot.run()
    assert protection.refusals == 1

The hook is this file run as a program, so it imports only the standard library.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

MOST_SECRETS_SHOWN = 5
MOST_LOCATIONS_SHOWN = 5
MESSAGE_PATH = "commit message"
"""Stands for the path of a secret in a commit's message. This form is the fake's own: GitHub documents none."""

_SECRETS_FILE = "push-protection-secrets.json"
_REFUSALS_FILE = "push-protection-refusals"
_DOCS = "https://docs.github.com/code-security/secret-scanning"
_HEADER = """\
error: GH013: Repository rule violations found for {ref}.

- GITHUB PUSH PROTECTION
  —————————————————————————————————————————
    Resolve the following violations before pushing again

    - Push cannot contain secrets


     (?) Learn how to resolve a blocked push
     {docs}/pushing-a-branch-blocked-by-push-protection

"""
_SECRET = """
      —— SendGrid API Key ——————————————————————————————————
       locations:
{locations}
       (?) To push, remove secret from commit(s) or follow this URL to allow the secret.
       https://github.com/owner/project/security/secret-scanning/unblock-secret/2gakJrAududURpxlhIZdNlX14Z{index}

"""
_LOCATION = """\
         - commit: {commit}
           path: {path}:{line}
"""
_MORE = """
    ——[ WARNING ]—————————————————————————————————————————
     {count} more secrets detected. Remove each secret from your commit history to view more detections.
    ——————————————————————————————————————————————————————
"""


class PushProtection:
    """Makes a deployment's `origin` refuse a push if any new commit holds one of the secrets."""

    def __init__(self, deployment, *secrets):
        self._origin = deployment.origin
        self._secrets = []
        self.add(*secrets)
        deployment.hook(f"exec {shlex.join([sys.executable, '-I', '-S', '-X', 'utf8', __file__])}")

    def add(self, *secrets):
        """Refuses these texts too, from now on."""
        self._secrets += secrets
        (self._origin / _SECRETS_FILE).write_text(json.dumps(self._secrets))

    @property
    def refusals(self):
        """How many pushes were refused."""
        path = self._origin / _REFUSALS_FILE
        return len(path.read_text().splitlines()) if path.exists() else 0


def refusal(ref, locations_of_each_secret):
    """Returns what GitHub prints. It shows only the first secrets and locations, and never a secret itself."""
    text = _HEADER.format(ref=ref, docs=_DOCS)
    for index, locations in enumerate(locations_of_each_secret[:MOST_SECRETS_SHOWN]):
        shown = "".join(_LOCATION.format(**location) for location in locations[:MOST_LOCATIONS_SHOWN])
        text += _SECRET.format(locations=shown, index=index)
    hidden = len(locations_of_each_secret) - MOST_SECRETS_SHOWN
    if hidden > 0:
        text += _MORE.format(count=hidden)
    return text


def _git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout.decode(errors="replace")


def _new_texts(commit):
    """Yields the path and the whole text of each file that a commit adds or changes, and then its message."""
    paths = _git("diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", "--diff-filter=AM", commit)
    for path in paths.split("\0")[:-1]:
        yield path, _git("cat-file", "blob", f"{commit}:{path}")
    yield MESSAGE_PATH, _git("log", "-1", "--format=%B", commit)


def _scan(tip, secrets):
    """Returns the locations of each secret that is in a commit which the repository does not have yet."""
    locations = {}
    for commit in _git("rev-list", "--reverse", tip, "--not", "--all").split():
        for path, text in _new_texts(commit):
            for number, line in enumerate(text.split("\n"), 1):
                for secret in secrets:
                    if secret in line:
                        locations.setdefault(secret, []).append({"commit": commit, "path": path, "line": number})
    return list(locations.values())


def _pre_receive():
    """Refuses the push if it holds a secret. Git runs the hook in the repository, with a line for each ref."""
    secrets = json.loads(Path(_SECRETS_FILE).read_text())
    for update in sys.stdin:
        _old_tip, tip, ref = update.split()
        is_deletion = not tip.strip("0")
        locations = [] if is_deletion else _scan(tip, secrets)
        if locations:
            with Path(_REFUSALS_FILE).open("a") as refusals:
                refusals.write(f"{tip}\n")
            sys.exit(refusal(ref, locations))


if __name__ == "__main__":
    _pre_receive()
