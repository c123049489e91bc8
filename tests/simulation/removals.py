"""Has reporters take words back, and checks that the bot forgets them and never says them again."""

from dataclasses import dataclass
from datetime import datetime

from tests.simulation.posts import by_bot, created_at

WAYS = ("comment edited", "comment deleted", "text edited", "report deleted")
MOST_THREADS_CHECKED = 50
"""No listing tells of a deletion. In a tracker of this size every run looks for one in every thread."""


@dataclass
class Words:
    """A word that occurs once on GitHub, in a reporter's post, and how that post will lose it."""

    token: str
    report: int
    post: dict
    way: str
    removed_at: datetime | None = None


def write_words(people, way):
    """Opens a crash report in which the reporter says too much, in its text or in an answer to a maintainer."""
    repo = people.repo
    token = people.new_token()
    text = f"I sign in with {token} and then it crashes. Is that the cause?"
    is_in_a_comment = way.startswith("comment")
    number = people.open_report(f"Crash in the {people.new_token()}", "" if is_in_a_comment else text)
    post = repo.threads[number]
    if is_in_a_comment:
        repo.comment(number, "How do you sign in?")
        post = repo.comment(number, text, post["user"]["login"])
    people.words.append(Words(token, number, post, way))


def remove_words(people):
    """Takes the oldest words away that still stand. Returns whether there were any."""
    repo = people.repo
    standing = [words for words in people.words if not words.removed_at and words.report in repo.threads]
    if not standing:
        return False
    words = standing[0]
    if words.way == "comment deleted":
        repo.delete_comment(words.post)
    elif words.way == "report deleted":
        people.remove(words.report, transfer=False)
    else:
        repo.edit(words.post, body="It crashes when I sign in. Is that the cause?")
    words.removed_at = people.system.clock.now
    people.happened[f"words removed, {words.way}"] += 1
    return True


def check_nothing_removed_is_posted(system, people):
    """Yields a sentence for each post that quotes what had been removed before it."""
    repo = system.repo
    posts = by_bot([*repo.threads.values(), *repo.comments])
    for words in (words for words in people.words if words.removed_at):
        for post in posts:
            if words.token in post["body"] and created_at(post) > words.removed_at:
                yield f"Day {system.day(words.removed_at)}: {words.way}, and {post['html_url']} quotes it later"


def check_nothing_removed_is_kept(system, people, state):
    """Yields a sentence for each removed word that stands in `state`, which is a clone of the state branch."""
    files = [path for path in state.rglob("*") if path.is_file() and ".git" not in path.parts]
    texts = {str(path.relative_to(state)): path.read_text() for path in files}
    for words in people.words:
        names = sorted(name for name, text in texts.items() if words.token in text)
        if names and words.removed_at and _must_have_been_noticed(system.repo, words):
            yield f"Day {system.day(words.removed_at)}: {words.way} on issue {words.report}, and {names} still have it"


def _must_have_been_noticed(repo, words):
    if words.way.endswith("edited") and words.report in repo.threads:
        return True
    return len(repo.threads) + len(repo.deleted) + len(repo.moved) <= MOST_THREADS_CHECKED
