"""Keeps up what is known of the phrases that a repository's reports have without their writers having chosen them."""

from six6_bot.threads.learning.boilerplate_file import BOILERPLATES, RepoBoilerplate
from six6_bot.threads.posts.boilerplate import Boilerplate, Report, phrases_of_templates, repeated_phrases
from six6_bot.threads.world import World

_SAMPLE_SIZE = 300
"""From how many of the newest reports the boilerplate is learned."""
_NEW_SHARE_BEFORE_RELEARNING = 0.2
_FEWEST_REPORTS = 5


def learn_from_repetition(world: World, repo: str) -> None:
    """Learns the boilerplate anew from the newest issues, once enough of them are new to it."""
    sample = [issue for issue in world.recent_issues() if issue.repo == repo][-_SAMPLE_SIZE:]
    known = BOILERPLATES.view(world.store).repos.get(repo, RepoBoilerplate())
    unseen = sum(issue.number > known.newest for issue in sample)
    is_due = max(unseen, len(sample) - known.sample_size) > _NEW_SHARE_BEFORE_RELEARNING * known.sample_size
    if len(sample) >= _FEWEST_REPORTS and is_due:
        reports = [Report(issue.opened.actor, issue.title, issue.opened.excerpt) for issue in sample]
        newest = max(issue.number for issue in sample)
        news = {"repeated": repeated_phrases(reports), "sample_size": len(sample), "newest": newest}
        _save(world, repo, known.model_copy(update=news))


def learn_from_templates(world: World, repo: str, templates: list[str]) -> None:
    known = BOILERPLATES.view(world.store).repos.get(repo, RepoBoilerplate())
    phrases = phrases_of_templates(templates)
    if phrases != known.from_templates:
        _save(world, repo, known.model_copy(update={"from_templates": phrases}))


def _save(world: World, repo: str, learned: RepoBoilerplate) -> None:
    stored = BOILERPLATES.load(world.store)
    stored.repos[repo] = learned
    BOILERPLATES.save(world.store, stored)
    world.project_of(repo).boilerplate = Boilerplate(learned.from_templates + learned.repeated)
