"""Reads a refusal by GitHub's push protection, and takes the secrets that it names out of the unpushed commits.

GitHub names a line and not the secret. So a line first loses the words most likely to be it, and then its text. A
record keeps its id and its times. After 12 refusals of one push the run fails, with GitHub's link for allowing the
secret.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from six6_bot.store.branch.blanking import Blanked, StateLine, looks_like_key, mask_words, words_in
from six6_bot.store.branch.unpushed import SKIP_CI, UnpushedCommit
from six6_bot.text.inert import markdown
from six6_bot.text.redact import MASK, register_secret

MOST_REFUSALS = 12
"""After this many refusals of one push, the run gives up."""
_REFUSALS_BEFORE_WHOLE_FILES = 6
"""GitHub names five secrets at a time. After this many refusals, a flood is blanked by the file and not by the line."""
_SHORTEST_COPY = 8
"""A shorter text is not looked for in other lines, where it would be there by chance."""

_REFUSAL = re.compile(r"(?i)cannot contain secrets|GH009")
_PLACE = re.compile(r"\bcommit: *(?P<commit>[0-9a-f]{7,64})\b|\bpath: *(?P<path>.*)")
_PATH_AND_LINE = re.compile(r"(?P<path>.*?)(?::(?P<line>\d{1,9}))?")
_MESSAGE_START = re.compile(r"(?:[a-z-]+: )?")
_SIGNALS_FOLDER = "data/signals/"


@dataclass(frozen=True)
class Location:
    """Where GitHub saw a secret. `line` counts from 1, and is 0 if none was given."""

    commit: str
    path: str
    line: int


def is_about_secrets(output: str) -> bool:
    """Says whether a push was refused for a secret. Branch rules use the code GH013 too."""
    return bool(_REFUSAL.search(output))


def parse_locations(output: str) -> list[list[Location]]:
    """Returns the locations of each secret that a refusal lists."""
    secrets = []
    for section in output.split("locations:"):
        commit = ""
        locations = []
        for match in _PLACE.finditer(section):
            if match["commit"]:
                commit = match["commit"]
            elif place := _PATH_AND_LINE.fullmatch(match["path"].strip()):
                locations.append(Location(commit, place["path"], int(place["line"] or 0)))
        if locations:
            secrets.append(locations)
    return secrets


@dataclass
class SecretRemover:
    """Edits the unpushed commits after each refusal of one push.

    What it takes out of a named line, it also takes out of the other new lines, out of the commits' messages, and
    out of all that this process posts or prints afterwards.
    """

    published_lines: Callable[[str], list[str]]
    """Returns the lines that a file has on the server."""
    refusals: int = 0
    changed_files: set[str] = field(default_factory=set)
    files_that_lost_a_line: set[str] = field(default_factory=set)
    _removed_texts: set[str] = field(default_factory=set)
    _published: dict[str, set[str]] = field(default_factory=dict)
    _published_words: set[str] = field(default_factory=set)

    def remove(self, output: str, commits: list[UnpushedCommit]) -> bool:
        """Changes the commits in place, and says whether there was anything left to take out."""
        self.refusals += 1
        self._read_published(commits)
        secrets = parse_locations(output)
        changes: dict[StateLine, Blanked] = {}
        for locations in secrets:
            changes |= self._blank_named_lines(locations, commits)
        has_new_message = _replace_named_messages(secrets, commits)
        is_stuck = not changes and not has_new_message
        if is_stuck or self.refusals > _REFUSALS_BEFORE_WHOLE_FILES:
            named_files = {location.path for locations in secrets for location in locations}
            changes = self._blank_whole_files(named_files, commits) | changes
        self._apply(changes, commits)
        return bool(changes) or has_new_message

    def _read_published(self, commits: list[UnpushedCommit]) -> None:
        for name in {name for commit in commits for name in commit.files} - self._published.keys():
            lines = self.published_lines(name)
            self._published[name] = set(lines)
            self._published_words |= words_in("\n".join(lines))

    def _is_new(self, line: StateLine) -> bool:
        return line.content not in self._published[line.file]

    def _new_lines(self, commits: list[UnpushedCommit]) -> set[StateLine]:
        files = (file for commit in commits for file in commit.files.items())
        lines = {StateLine(name, content) for name, contents in files for content in contents}
        return set(filter(self._is_new, lines))

    def _blank_named_lines(self, locations: list[Location], commits: list[UnpushedCommit]) -> dict[StateLine, Blanked]:
        """Returns the mildest change to each line that holds one secret."""
        lines = {line for location in locations if (line := _line_at(location, commits))}
        if len(lines) > 1:
            # The secret is among the words that all of its lines have.
            suspects = set.intersection(*(line.words() for line in lines))
        else:
            suspects = words_in(" ".join(self._removed_texts))
        changes = {}
        for line in lines:
            attempts = self._ways_to_blank(line, suspects)
            if blanked := next((attempt for attempt in attempts if attempt.line != line.content), None):
                changes[line] = blanked
        return changes

    def _ways_to_blank(self, line: StateLine, suspects: set[str]) -> Iterator[Blanked]:
        """Yields ever larger changes. One that was made after an earlier refusal changes nothing now."""
        # A word that the server has taken before is no secret, unless this is the very line that it took.
        words = line.words() - self._published_words if self._is_new(line) else line.words()
        keys = set(filter(looks_like_key, words))
        yield line.without_words(keys & suspects)
        yield line.without_words(keys)
        yield line.without_words({word for word in words & suspects if len(word) >= _SHORTEST_COPY})
        yield line.without_words(words & suspects)
        if not _has_masked_text(line):
            yield line.without_longest_text()
        yield line.without_prose()
        yield line.without_values()
        yield line.without_anything()

    def _blank_whole_files(self, names: set[str], commits: list[UnpushedCommit]) -> dict[StateLine, Blanked]:
        """Masks the keys in all new lines. With none, masks the new prose of these files, or else of the signals."""
        lines = self._new_lines(commits)
        changes = {}
        for line in lines:
            keys = set(filter(looks_like_key, line.words() - self._published_words))
            if keys:
                changes[line] = line.without_words(keys)
        if changes:
            return changes
        for line in lines:
            is_wanted = line.file in names if names else line.file.startswith(_SIGNALS_FOLDER)
            is_a_writers_word = '"trust": "writer"' in line.content  # It may be an answer that still waits its turn.
            if is_wanted and not is_a_writers_word and (blanked := line.without_prose()).removed:
                changes[line] = blanked
        return changes

    def _apply(self, changes: dict[StateLine, Blanked], commits: list[UnpushedCommit]) -> None:
        """Makes the changes in every commit, and masks the copies of what they removed."""
        removed = {text for blanked in changes.values() for text in blanked.removed}
        self._removed_texts |= removed
        new_contents = {line: blanked.line for line, blanked in changes.items()}
        copies = _forms_of(removed)
        for line in self._new_lines(commits) - changes.keys():
            content = line.with_texts(lambda text: _mask_copies(text, copies))
            if content != line.content:
                new_contents[line] = content
        self.changed_files |= {line.file for line in new_contents}
        self.files_that_lost_a_line |= {line.file for line, content in new_contents.items() if not content}
        for commit in commits:
            commit.message = _masked_message(commit.message, " ".join(removed))
            for name, contents in commit.files.items():
                contents[:] = [new_contents.get(StateLine(name, content), content) for content in contents]
        for text in copies:
            register_secret(text)


def _commit_at(location: Location, commits: list[UnpushedCommit]) -> UnpushedCommit | None:
    """Returns the commit that is named. If none is, returns the last one that changed the file."""
    if location.commit:
        for commit in commits:
            if commit.sha.startswith(location.commit):
                return commit
    return next((commit for commit in reversed(commits) if location.path in commit.files), None)


def _line_at(location: Location, commits: list[UnpushedCommit]) -> StateLine | None:
    """Returns the line at a location, or None if that is not in a file which these commits change."""
    commit = _commit_at(location, commits)
    if commit is None:
        return None
    history = commits[: commits.index(commit) + 1]
    versions = [earlier.files[location.path] for earlier in history if location.path in earlier.files]
    if not versions or not 1 <= location.line <= len(versions[-1]):
        return None
    return StateLine(location.path, versions[-1][location.line - 1])


def _replace_named_messages(secrets: list[list[Location]], commits: list[UnpushedCommit]) -> bool:
    """Masks the messages of the named commits if no location is in a file, and says whether any changed.

    While a file is named, what it loses is masked in the messages too, and that may be enough.
    """
    locations = [location for secret in secrets for location in secret]
    if any(location.path in commit.files for location in locations for commit in commits):
        return False
    has_changed = False
    for location in locations:
        commit = _commit_at(location, commits)
        if commit is None:
            continue
        masked = f"{_job_prefix(commit.message)}{MASK}\n"
        if commit.message.removesuffix(f"\n{SKIP_CI}\n") != masked:
            commit.message = masked
            has_changed = True
    return has_changed


def _has_masked_text(line: StateLine) -> bool:
    return any(text.startswith(MASK) for text in line.texts())


def _forms_of(texts: set[str]) -> list[str]:
    """Returns the texts as they are and as Markdown has them, longest first, since one may contain another."""
    forms = {form for text in texts for form in (text, markdown(text)) if len(form.replace(MASK, "")) >= _SHORTEST_COPY}
    return sorted(forms, key=lambda form: (-len(form), form))


def _mask_copies(text: str, copies: list[str]) -> str:
    for copy in copies:
        text = text.replace(copy, MASK)
    return text


def _job_prefix(message: str) -> str:
    match = _MESSAGE_START.match(message)
    return match[0] if match else ""


def _masked_message(message: str, removed: str) -> str:
    """Masks each word that is in the removed text, even as a part of a word there, since a subject is cut short."""
    prefix = _job_prefix(message)
    text = message.removeprefix(prefix)
    removed_words = words_in(removed)
    words = {word for word in words_in(text) if word in removed or any(part in word for part in removed_words)}
    return prefix + mask_words(text, words)
