"""What the rules about the maintainers' turn have in common. Each says which turns are its own, and in what words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.rules.importance import MINOR, NOTABLE, ROUTINE, SEVERE
from six6_bot.rules.offers import Offer, label_and_title, reply_there, take_it
from six6_bot.rules.parts import Facts, Line, Log, Matter, Question
from six6_bot.rules.quoting import LONGEST_QUOTE, without_markup
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, fair_share_of_newest
from six6_bot.rules.sections import YOUR_TURN, BriefClock
from six6_bot.text.courtesy import has_reservation
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import sentence
from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act, further_words, sentence_that
from six6_bot.threads.severity import own_cue, severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import fixed_by, issues_named_by, rivals_of
from six6_bot.threads.turns.habits import review_habits
from six6_bot.threads.turns.pulls import ONE_SITTING
from six6_bot.threads.turns.turn import Reason, Turn
from six6_bot.threads.world import World

_MOST_FIXED_NAMED = 3
_ASK_ABOUT_A_FIX_AFTER = timedelta(days=7)
_LONG_WAIT = timedelta(days=30)
"""After this, an ordinary issue mostly needed no answer, and a pull request is overdue even where review is slow."""
_REPORT_IS_OLD_AFTER = timedelta(days=90)


class OwedFacts(Facts):
    next_step: str = ""
    stake: str = ""
    """What is severe about an issue, such as "a crash". A pull request's summary says it of the report it fixes."""


@dataclass(frozen=True)
class Explanation:
    why: str
    """A sentence on why it is the reader's turn."""
    next_step: str
    importance: int
    quote: str = ""
    """The words of a post, which follow `why` after a colon."""
    stands_out: bool = False
    """Whether something sets a pull request apart from the rest of a queue, such as its author's question."""


class WaitingLine(Line):
    """A line that says how long somebody has waited."""

    def next_step(self, finding: Finding) -> str:
        return OwedFacts.of(finding).next_step

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [OwedFacts.of(finding).stake, clock.wait(finding.since)]


class WaitingLog(Log):
    """Logs a waiting thread only if it is severe. An ordinary one is bookkeeping."""

    def news(self, finding: Finding) -> Thought:
        return replace(Thought.about(finding), is_bookkeeping=not finding.severe)


class _WhoReviews(Question):
    is_about_one_thread = True
    suggests_a_person = True

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        pull = finding.evidence[0]
        question = f"Who reviews pull request {label_and_title(pull, pull.note)}?"
        if finding.repo != access.writable:
            return Offer(question, [reply_there(pull, "Review it yourself")])
        return Offer(question, [take_it(pull)])

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        return "" if current and current.ask else "It no longer waits for a first review of a severe report's fix"


ONE_THREAD = Matter(cannot_recur=True, words=lambda finding: finding.evidence[0].note)
"""The matter of a thread that waits. A model's finding is compared with that thread's title."""


class OwedRule(Rule):
    """A rule that gives each thread a line once the maintainers have owed it something for a few working days.

    Only the fix of a severe report becomes a question, since it stands in for that report.
    """

    needs_every_comment = True
    line = WaitingLine(YOUR_TURN)
    log = WaitingLog()
    question = _WhoReviews()
    matter = ONE_THREAD
    reasons: tuple[Reason, ...] = ()
    is_raised_by_severity = True
    """Whether a severe thread makes its line severe."""

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        """Returns what the brief says of the thread."""
        raise NotImplementedError

    def covers(self, thread: Thread, turn: Turn) -> bool:
        """Says whether a thread that is owed for one of its reasons is this rule's."""
        return True

    def is_due(self, given: RuleInput, thread: Thread, turn: Turn) -> bool:
        """Says whether the wait is long enough for a line. An outsider with something severe need not wait."""
        if given.has_waited(turn.since, given.settings.rules.owed_after):
            return True
        return not thread.people.is_by_maintainer(thread.opened) and bool(stake_of(given, thread))

    def wording_depends_on(self, given: RuleInput, thread: Thread) -> object:
        """Returns what else `explain` reads besides the thread, so that a change in it renews the cached wording."""
        return None

    def find(self, given: RuleInput) -> Iterator[Finding]:
        for thread, turn in self._due(given).items():
            yield self._finding(given, thread, turn)

    def _due(self, given: RuleInput) -> dict[Thread, Turn]:
        turns = given.threads_owed_for(*self.reasons)
        own = [thread for thread, turn in turns.items() if self.covers(thread, turn)]
        weighed = fair_share_of_newest([thread for thread in own if thread not in given.behind_a_rival])
        return {thread: turns[thread] for thread in weighed if self.is_due(given, thread, turns[thread])}

    def _finding(self, given: RuleInput, thread: Thread, turn: Turn) -> Finding:
        """Returns a copy that the caller may change. The wording is cached until one of its threads changes."""
        fixed = fixed_by(thread, given.world)[:_MOST_FIXED_NAMED]
        rivals = rivals_of(thread, given.world)
        versions = [(other, other.version) for other in fixed + rivals]
        by_age = (given.needs_its_year(turn.since), _is_old(given, thread), _importance_cap(given, thread, turn))
        basis = (turn, versions, by_age, stake_of(given, thread), self.wording_depends_on(given, thread))
        finding = thread.remembered(self.name, partial(self._word, given, thread, turn, fixed, rivals), basis)
        finding = finding.model_copy()
        if finding.severe and thread.is_pull and not thread.is_handled and not thread.opened.background:
            # A pull request is severe only through the first report that it fixes, so there is one.
            is_report_in_hand = fixed[0].is_handled or fixed[0].opened.background
            finding.ask = not is_report_in_hand and given.has_reached(turn.since + _ASK_ABOUT_A_FIX_AFTER)
        return finding

    def _word(self, given: RuleInput, thread: Thread, turn: Turn, fixed: list[Thread], rivals: list[Thread]) -> Finding:
        world = given.world
        line = self.explain(given, thread, turn)
        if rivals and turn.why is not Reason.APPROVED:
            line = replace(line, next_step="Compare them, and choose one.")
        if not line.stands_out:
            line = replace(line, importance=min(line.importance, _importance_cap(given, thread, turn)))
        stake = stake_of(given, thread)
        is_severe = bool(stake) and self.is_raised_by_severity
        if not line.next_step and _is_old(given, thread):
            is_severe = False  # One more remark under a well-known report.
        issues = fixed or issues_named_by(thread, world)[:_MOST_FIXED_NAMED]
        evidence = [world.cite_thread(cited) for cited in [thread, *issues, *rivals]]
        if turn.cause.id != thread.opened.id:
            evidence.append(world.cite(turn.cause, "" if turn.cause.has_text else turn.cause.kind))
        # One merge can supersede several pull requests.
        key = turn.cause.id if turn.cause.subject == thread.subject else f"{thread.subject}:{turn.cause.id}"
        return Finding(
            id=self.finding_id(key),
            rule=self.name,
            thread="watcher" if stake else "librarian",
            repo=thread.repo,
            summary=f"{sentence(given.name(thread) + _what_it_fixes(given, stake, fixed, rivals))} {line.why}",
            quote=line.quote,
            reason=turn.why.words,
            importance=max(line.importance, SEVERE) if is_severe else line.importance,
            anchors=[f"{key}:owed"],
            evidence=evidence,
            since=turn.since,
            waits_on=list(dict.fromkeys([*turn.awaited, *thread.assignees])),
            severe=is_severe,
            facts=OwedFacts(next_step=line.next_step, stake="" if thread.is_pull else stake).as_stored(),
        )


def _importance_cap(given: RuleInput, thread: Thread, turn: Turn) -> int:
    """Returns the highest importance of a line that does not stand out.

    An issue that has waited long sinks. Where reviews are slow for everybody, a waiting pull request is routine,
    until an outsider's has waited long.
    """
    if not thread.is_pull:
        return MINOR if given.has_reached(turn.since + _LONG_WAIT) else SEVERE
    if not review_habits(given.world, thread.repo).is_slow:
        return SEVERE
    is_dropped = not thread.people.is_by_maintainer(thread.opened) and given.has_reached(turn.since + _LONG_WAIT)
    return NOTABLE if is_dropped else ROUTINE


def quotation(post: Event, *acts: Act) -> str:
    """Returns the words of a post that a reader most needs.

    That is the sentence which does one of these. Else it is all that goes beyond thanks and assent, and where that is
    too long, the part from its first "but" or "not" on.
    """
    text = without_markup(post.excerpt)
    if words := sentence_that(acts, text):
        return shorten(words, LONGEST_QUOTE)
    sentences = further_words(text) or (text,)
    first = 0
    if len(" ".join(sentences)) > LONGEST_QUOTE:
        first = next((place for place, each in enumerate(sentences) if has_reservation(each)), 0)
    return shorten(" ".join(sentences[first:]), LONGEST_QUOTE)


def with_words_of(post: Event, explanation: Explanation, given: RuleInput, *acts: Act) -> Explanation:
    """Adds who wrote a post, and quotes it. The rules quote, since only a model could tell what it means."""
    who = "Its author" if post.actor == post.thread.opened.actor else post.actor
    day = given.day(post.at)
    is_said = explanation.why.startswith(who) and f" on {day}" in explanation.why
    lead = "They wrote" if is_said else f"{who} wrote on {day}"
    return replace(explanation, why=f"{explanation.why} {lead}", quote=quotation(post, *acts))


def with_last_word(explanation: Explanation, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
    """Adds the thread's last word, if there is one to quote."""
    post = last_word(thread, turn)
    if post is None:
        return explanation
    if post.actor == thread.opened.actor and post.does(Act.ASKS, Act.REMINDS) and not post.does(Act.PROMISES):
        explanation = replace(explanation, stands_out=True)
    return with_words_of(post, explanation, given, Act.ASKS, Act.REMINDS)


def last_word(thread: Thread, turn: Turn) -> Event | None:
    """Returns the thread's last post, if its author or a maintainer has written it during this turn."""
    exchange = Exchange(thread)
    posts = [post for post in exchange.posts if post.at >= turn.since and further_words(post.excerpt)]
    if not posts or not (exchange.is_by_author(posts[-1]) or exchange.is_by_maintainer(posts[-1])):
        return None
    last = posts[-1]
    if last.does(Act.ASKS, Act.REMINDS):
        later_posts = after(exchange.posts, last.at)  # These include a bare "Yes", which `posts` leaves out.
        is_answered = exchange.is_by_author(last) and any(map(exchange.is_by_maintainer, later_posts))
        return None if is_answered else last
    if last.kind == "review_comment":
        return None  # It means little away from its line of code.
    later_pushes = after(thread.of_kind("pushed"), turn.since + ONE_SITTING)
    if last.does(Act.DELIVERS) and any(abs(push.at - last.at) <= ONE_SITTING for push in later_pushes):
        return None  # A note on one more push, such as a rebase, is no news.
    return last


def stake_of(given: RuleInput, thread: Thread) -> str:
    """Returns what is severe about an issue, or about the open report that a pull request fixes.

    Where maintainers have seen a report and have not labelled it severe, its own words weigh less. They count only
    until it is old, and name a kind only if they stand in the title. Other words are quoted.
    """
    reports = fixed_by(thread, given.world) if thread.is_pull else [thread]
    severity = severity_of(reports[0]) if reports and reports[0].is_issue else None
    if severity is None:
        return ""
    if not severity.is_labelled and reports[0].is_handled and _is_old(given, reports[0]):
        return ""
    return severity.kind if _names_its_kind(reports[0]) else severity.reason


def _is_old(given: RuleInput, thread: Thread) -> bool:
    return thread.is_issue and given.has_reached(thread.opened.at + _REPORT_IS_OLD_AFTER)


def _names_its_kind(report: Thread) -> bool:
    severity = severity_of(report)
    cue = own_cue(report)
    is_in_title = cue is not None and cue[0] == "title"
    return severity is not None and (severity.is_labelled or is_in_title or not report.is_handled)


def _what_it_fixes(given: RuleInput, stake: str, fixed: list[Thread], rivals: list[Thread]) -> str:
    if not fixed:
        return ""
    what = f"{stake} in " if stake and _names_its_kind(fixed[0]) else ""
    others = f", as {'do' if len(rivals) > 1 else 'does'} {given.labels(rivals)}" if rivals else ""
    return f" fixes {what}{given.labels(fixed)}{others}"
