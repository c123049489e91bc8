"""Where the state's history is kept: the branch `six6-state` for a live bot, and a spare copy for a local one."""

import re
import subprocess
import threading
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from six6_bot.protocol.errors import LostRace, NotRecorded
from six6_bot.protocol.jobs import SENSES
from six6_bot.store.branch.git import Git, error_message, machine_remedy, printed, with_config, with_token
from six6_bot.store.branch.push_protection import MOST_REFUSALS, Withholder, is_about_secrets, named_places
from six6_bot.store.daily_log import append_to_log
from six6_bot.store.disk import CACHE, Store, write_atomically
from six6_bot.store.files import SUBCONSCIOUS, seldom_read
from six6_bot.text.phrases import listing

BRANCH = "six6-state"
_REF = f"refs/heads/{BRANCH}"
_REMOTE = "state"
_WITHOUT_FILES = "--filter=blob:none"
_LOCAL_SERVER = "git -c uploadpack.allowFilter=true upload-pack"
"""Serves a remote on this machine. GitHub sends part of a tree when asked to, but git has to be told that it may."""
_COMMITS_SEARCHED_FOR_EARLIER_VERSIONS = 200
_IDENTITY = {
    "GIT_AUTHOR_NAME": "six6",
    "GIT_AUTHOR_EMAIL": "six6@users.noreply.invalid",
    "GIT_COMMITTER_NAME": "six6",
    "GIT_COMMITTER_EMAIL": "six6@users.noreply.invalid",
}
_SKIP_CI = "[skip ci]"
"""In the message of every state commit, so that CI services leave the branch alone."""
_READING_SUBJECT = f"^{SENSES.name}: "
_WITHHELD_MESSAGE = "recovery: Withheld text that push protection took for a secret\n"
_NOTHING_POSTED = "Nothing was posted, and the next run does this work again."


class StateBranch:
    """Keeps the state on its branch, in a repository of its own that holds only the tip.

    The user's checkout is never involved.
    """

    keeps_history = True

    def __init__(
        self, folder: Path, remote: str, environment: Mapping[str, str], token: str, server: str, zone: tzinfo = UTC
    ) -> None:
        """`zone` is that of the daily log, in which the branch notes what push protection made it withhold."""
        self._zone = zone
        variables = with_config(with_token(environment, token, server), _git_config(remote))
        self._git = Git(folder, variables | _IDENTITY)
        self._remote = remote
        self._published_head: str | None = None
        """The branch's tip as this run last fetched or pushed it."""
        self._has_unpublished_commits = False
        self._blob_ids: dict[str, str] = {}
        """The hash of each file at the fetched tip, by name."""
        self.absent: set[str] = set()
        """The files that are on the branch and not yet in the folder."""
        # One thread's tool can need a file while another thread pushes a reservation.
        self._index_lock = threading.RLock()

    def refresh(self, *, whole: bool = True) -> None:
        """Makes the folder the branch's tip, dropping whatever was not published.

        Without `whole`, files that are seldom read are left for `prefetch`.
        """
        self._prepare_repository()
        self.absent = set()
        if self._fetch_tip():
            self._check_out(whole=whole)
        else:
            self._git.run("update-ref", "-d", _REF)
            self._git.run("read-tree", "--empty")
        self._git.run("clean", "--quiet", "-ffdx", "--exclude", f"/{CACHE}/")
        self._mark_published()

    def _fetch_tip(self) -> bool:
        """Fetches the list of the tip's files, and says whether the branch exists. A failed fetch does not say so."""
        try:
            self._fetch("--depth=1", _WITHOUT_FILES, "--", _REMOTE, _REF)
        except NotRecorded:
            if not self._remote_head():
                return False
            self._fetch("--depth=1", _WITHOUT_FILES, "--", _REMOTE, _REF)  # Another run may have just created it.
        return True

    def _prepare_repository(self) -> None:
        """Creates the repository, or makes one that an earlier run left usable."""
        git_dir = self._git.folder / ".git"
        # We hold the state's lock, so any lock of git's was left by a run that was killed.
        for stale_lock in [*git_dir.glob("*.lock"), *git_dir.glob("refs/**/*.lock")]:
            stale_lock.unlink()
        self._git.run("init", "--quiet", "--template=", ".")
        write_atomically(git_dir / "info" / "exclude", f"/{CACHE}/\n".encode(), durable=False)
        self._git.run("symbolic-ref", "HEAD", _REF)

    def _check_out(self, *, whole: bool) -> None:
        """Checks out the fetched tip, of which only the list of files is here so far.

        Leaving old files unfetched keeps a run's cost from growing with the state's age.
        """
        self._git.run("update-ref", _REF, "FETCH_HEAD")
        self._git.run("read-tree", "--reset", "HEAD")
        tree = self._git.run("ls-tree", "-r", "-z", "HEAD", errors="surrogateescape")
        self._blob_ids = {name: blob_id for blob_id, name in re.findall(r"(?<![^\0])\d+ blob (\w+)\t([^\0]*)\0", tree)}
        can_wait = set() if whole else seldom_read(self._blob_ids)
        self.absent = {name for name in can_wait if not (self._git.folder / name).exists()}
        # Or the next commit would record them as deleted.
        self._run_on_files(self.absent, "update-index", "--skip-worktree")
        self.prefetch(self._blob_ids.keys() - self.absent)

    def prefetch(self, names: set[str]) -> None:
        """Puts these files of the tip into the folder, fetching in one request those that git does not have."""
        objects = self._git.run("rev-list", "--objects", "--missing=print", "--max-count=1", "HEAD")
        missing_ids = set(re.findall(r"(?m)^\?(\w+)", objects))
        ids_to_fetch = {self._blob_ids[name] for name in names} & missing_ids
        if ids_to_fetch:
            id_lines = "".join(f"{blob_id}\n" for blob_id in ids_to_fetch)
            self._fetch(_WITHOUT_FILES, "--no-write-fetch-head", "--no-auto-gc", "--stdin", _REMOTE, blob_ids=id_lines)
        with self._index_lock:
            self._run_on_files(names, "update-index", "--no-skip-worktree")
            self._run_on_files(names, "checkout-index", "--force", "--index")
        self.absent -= names

    def _run_on_files(self, names: set[str], *command: str) -> None:
        if names:
            self._git.run(*command, "-z", "--stdin", stdin="".join(f"{name}\0" for name in sorted(names)))

    def record(self, message: str, at: datetime) -> None:
        """Commits the folder's changes, if there are any."""
        with self._index_lock:
            if self._stage_changes():
                self._commit(message, at)

    def _commit(self, message: str, at: datetime) -> None:
        subject, _, body = message.partition("\n")
        message = f"{subject}\n\n{_SKIP_CI}\n{body}"  # Some hosts read only a message's start.
        dates = {"GIT_AUTHOR_DATE": at.isoformat(), "GIT_COMMITTER_DATE": at.isoformat()}
        self._git.run("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-", stdin=message, **dates)
        self._has_unpublished_commits = True

    def publish(self) -> None:
        """Pushes the recorded commits, or raises LostRace if the run must begin again. Nothing is forced or merged."""
        if not self._has_unpublished_commits:
            return
        has_dropped_work = False
        with self._index_lock:
            if self._stage_changes():
                date = self._last_commit_time().isoformat()
                self._git.run("commit", "--quiet", "--amend", "--no-edit", "--allow-empty", GIT_COMMITTER_DATE=date)
            push = self._push()
            if _is_refused_for_secrets(push):
                has_dropped_work = self._drop_what_followed_reading()
                push = self._push_without_secrets()
        if push.returncode != 0:
            remote_head = self._remote_head()
            # A push can land and still report a failure, as when the connection drops before the answer.
            has_landed = remote_head == self._head()
            if not has_landed:
                if remote_head != self._published_head:
                    raise LostRace(f"Other runs kept pushing to {BRANCH} first", "The next run catches up.")
                raise _push_refused(push)
        self._mark_published()
        if has_dropped_work:
            raise LostRace("Withholding secrets left no time for the rest of the run", "The next run catches up.")

    def _push(self) -> subprocess.CompletedProcess[bytes]:
        return self._git.attempt("push", "--porcelain", "--", self._remote, f"HEAD:{_REF}")

    def _drop_what_followed_reading(self) -> bool:
        """Drops the unpublished commits that came after the first reading, and says whether there were any.

        They may quote the secret in ways that GitHub misses. The run does that work again, from the withheld text.
        """
        unpublished = f"{self._published_head}..HEAD" if self._published_head else "HEAD"
        readings = self._git.run("rev-list", "--reverse", f"--grep={_READING_SUBJECT}", unpublished).split()
        if not readings or readings[0] == self._head():
            return False
        self._git.run("reset", "--quiet", "--hard", readings[0])
        return True

    def _push_without_secrets(self) -> subprocess.CompletedProcess[bytes]:
        """Pushes the folder as one commit, and withholds what each refusal names. Returns the last push.

        So no earlier version and no commit's message can hold the secret, and GitHub's lines are those of the folder.
        """
        at = self._last_commit_time()
        self._squash(at)
        options = ["-r", "-z", "--root", "--no-commit-id", "--name-only", "--diff-filter=AM"]
        names = self._git.run("diff-tree", *options, "HEAD", errors="surrogateescape").split("\0")[:-1]
        withholder = Withholder(self._git.folder, names, self._published_text)
        noted_files: set[str] = set()
        for _ in range(MOST_REFUSALS):
            push = self._push()
            if not _is_refused_for_secrets(push):
                break
            changed_files = withholder.withhold(named_places(printed(push)))
            if not changed_files:
                break
            self._note_withholding(changed_files - noted_files, at)
            noted_files |= changed_files
            self._squash(at)
        return push

    def _squash(self, at: datetime) -> None:
        """Puts one commit with the folder's files in the place of the unpublished ones."""
        if self._published_head:
            self._git.run("update-ref", _REF, self._published_head)
        else:
            self._git.run("update-ref", "-d", _REF)
        self._stage_changes()
        self._commit(_WITHHELD_MESSAGE, at)

    def _published_text(self, name: str) -> str:
        return (self._git.ask("show", f"{self._published_head}:{name}") or "") if self._published_head else ""

    def _note_withholding(self, files: set[str], at: datetime) -> None:
        if files:
            note = f"recovery: GitHub's push protection found a secret, so I withheld text in {listing(sorted(files))}"
            store = Store(self._git.folder, durable=False, lazy_files=self)
            append_to_log(store, at.astimezone(self._zone), [f"{note}. Revoke it: it still stands where it was pasted"])
            store.commit()

    def _last_commit_time(self) -> datetime:
        return datetime.fromisoformat(self._git.run("log", "-1", "--format=%cI").strip())

    def _mark_published(self) -> None:
        self._published_head = self._head()
        self._has_unpublished_commits = False

    def try_push(self) -> None:
        """Raises if a dry run of a push is refused, which needs the same access. Call it after `refresh`."""
        commit = self._head()
        if not commit:
            tree = self._git.run("write-tree").strip()
            commit = self._git.run("commit-tree", tree, "-m", "Probe").strip()
        push = self._git.attempt("push", "--dry-run", "--", self._remote, f"{commit}:{_REF}")
        if push.returncode != 0:
            raise _push_refused(push)

    def push_empty_commit(self, message: str, at: datetime) -> tuple[str, bool]:
        """Pushes a commit that changes no file. Returns its hash, and whether that has created the branch."""
        self.refresh(whole=False)
        is_new_branch = self._published_head is None
        self._commit(message, at)
        try:
            self.publish()
        except NotRecorded as error:
            raise NotRecorded(error.message, error.remedy.removesuffix(_NOTHING_POSTED)) from None
        return self._git.run("rev-parse", "HEAD").strip(), is_new_branch

    def delete_if_at(self, commit: str) -> None:
        """Deletes the branch, unless somebody has pushed on top of this commit."""
        push = self._git.attempt("push", f"--force-with-lease={_REF}:{commit}", "--", self._remote, f":{_REF}")
        if push.returncode != 0 and self._remote_head() == commit:
            raise NotRecorded(f"The branch {BRANCH} could not be deleted: {error_message(push)}")

    def earlier(self, name: str) -> Iterator[bytes]:
        """Yields the versions of a file in the branch's recent history, newest first."""
        if not self._published_head:
            return
        self._fetch(f"--deepen={_COMMITS_SEARCHED_FOR_EARLIER_VERSIONS}", _WITHOUT_FILES, "--", _REMOTE, _REF)
        for sha in self._git.run("log", "--no-renames", "--format=%H", "--", name).split():
            result = self._git.attempt("show", f"{sha}:{name}")
            if result.returncode == 0:
                yield result.stdout

    def _head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def _stage_changes(self) -> bool:
        """Stages the folder, and says whether it differs from the last commit."""
        self._git.run("add", "--all")
        return self._git.attempt("diff", "--cached", "--no-renames", "--quiet").returncode != 0

    def _remote_head(self) -> str | None:
        """Returns the branch's tip on the remote, or None if it has no such branch. Raises if it cannot be read."""
        result = self._git.attempt("ls-remote", "--", self._remote, _REF)
        if result.returncode != 0:
            raise _branch_unreadable(result)
        words = result.stdout.decode().split()
        return words[0] if words else None

    def _fetch(self, *arguments: str, blob_ids: str = "") -> None:
        """Runs `git fetch`. `blob_ids` is its input, one id a line, when single files are wanted."""
        options = []
        if blob_ids:
            # If git told the server which commits are here, the server would assume that their files are too.
            options = ["-c", "fetch.negotiationAlgorithm=noop"]
        result = self._git.attempt(*options, "fetch", "--quiet", "--no-tags", *arguments, stdin=blob_ids)
        if result.returncode != 0:
            raise _branch_unreadable(result)


def _git_config(remote: str) -> dict[str, str]:
    """Returns the git settings that name the remote, and that override whatever the user's own would do here."""
    config = {
        "core.hooksPath": "/dev/null",
        "core.symlinks": "false",
        "core.autocrlf": "false",
        "core.excludesFile": "/dev/null",
        "commit.gpgSign": "false",
        "gc.autoDetach": "false",
        "maintenance.autoDetach": "false",
        f"remote.{_REMOTE}.url": remote,
        f"remote.{_REMOTE}.promisor": "true",
    }
    if remote.startswith(("/", "file://")):
        config[f"remote.{_REMOTE}.uploadpack"] = _LOCAL_SERVER
    return config


def _is_refused_for_secrets(push: subprocess.CompletedProcess[bytes]) -> bool:
    return push.returncode != 0 and is_about_secrets(printed(push))


def _branch_unreadable(result: subprocess.CompletedProcess[bytes]) -> NotRecorded:
    remedy = machine_remedy(result) or "Check `origin`, the network, and that the token has `contents: write`."
    return NotRecorded(f"The branch {BRANCH} could not be read: {error_message(result)}", remedy)


def _push_refused(push: subprocess.CompletedProcess[bytes]) -> NotRecorded:
    """Returns the error for a refused push, with the remedy that git's message suggests."""
    if _is_refused_for_secrets(push):
        return _secret_remains(printed(push))
    git_message = error_message(push)
    if remedy := machine_remedy(push):
        return NotRecorded(f"The push to {BRANCH} failed: {git_message}", f"{remedy} {_NOTHING_POSTED}")
    if re.search(r"(?i)signed|signature", git_message):
        remedy = f"A rule requires signed commits: exclude {BRANCH} from it under Settings > Rules."
    elif re.search(r"(?i)GH006|GH013|protected|\brules?\b", git_message):
        remedy = f"A branch rule forbids it: exclude {BRANCH} from that rule under Settings > Rules."
    else:
        remedy = f"Give the workflow or the token `contents: write`, and check that no branch rule covers {BRANCH}."
    return NotRecorded(f"The push to {BRANCH} was refused: {git_message}", f"{remedy} {_NOTHING_POSTED}")


def _secret_remains(output: str) -> NotRecorded:
    """Returns the error for a push that push protection refuses whatever is withheld."""
    paths = sorted({place.path for place in named_places(output)})
    message = f"GitHub's push protection refuses {BRANCH} for a secret that I could not withhold"
    if paths:
        message += f", in {listing(paths)}"
    remedy = "Delete the secret from the issue, comment or file that it came from"
    if link := re.search(r"https://\S{1,300}/unblock-secret/\w+", output):
        remedy += f", or allow it at {link[0]}"
    return NotRecorded(message, f"{remedy}. {_NOTHING_POSTED}")


class LocalFolderBackend:
    """Keeps the last good version of each document, for a local state that has no history."""

    keeps_history = False

    def __init__(self, folder: Path, *, keeps_copies: bool = True) -> None:
        """Without `keeps_copies` it makes no copies."""
        self._folder = folder
        self._keeps_copies = keeps_copies
        self._copies_folder = folder / CACHE / "last-good"

    def refresh(self, *, whole: bool = True) -> None:
        """Does nothing: the folder is the state itself."""

    def record(self, message: str, at: datetime) -> None:
        """Does nothing: the daily log is the only record."""

    def publish(self) -> None:
        """Copies each document as it is now."""
        if not self._keeps_copies:
            return
        for path in [*self._folder.glob(SUBCONSCIOUS.name), *self._folder.glob("data/*.json")]:
            write_atomically(self._copies_folder / path.relative_to(self._folder), path.read_bytes(), durable=False)

    def earlier(self, name: str) -> Iterator[bytes]:
        """Yields the file's copy, if there is one."""
        copy = self._copies_folder / name
        if copy.exists():
            yield copy.read_bytes()
