"""Whose turn it is on an open pull request."""

import re
from datetime import datetime, timedelta

from six6_bot.threads.event import POSTS, Event, in_order_of_time
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act, called_in, further_words
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import common
from six6_bot.threads.turns.turn import Reason, Turn

_UNFINISHED_TITLE = re.compile(
    r"(?i)^\W{0,3}(?:wip|draft|do not merge|dnm)\b|\bwip:|[\[(](?:wip|draft|do not merge|dnm)[\])]"
)
ONE_SITTING = timedelta(hours=1)
"""A reviewer's remarks this close to their approval belong to it, and so does a commit to a push."""


def of_open_pull(exchange: Exchange) -> Turn:
    """Returns the turn on a pull request."""
    moves = _authors_moves(exchange)
    obstacle = _obstacle(exchange) or common.by_label(exchange, moves)
    if obstacle:
        return obstacle
    last_move = moves[-1].at if moves else None
    if request := _change_request(exchange, last_move):
        return Turn(Reason.CHANGES_REQUESTED, request)
    if promise := _open_promise(exchange, last_move):
        return Turn(Reason.PROMISED, promise)
    unanswered = _unanswered(exchange, last_move)
    if approved := _by_approval(exchange, unanswered):
        return approved
    if unanswered:
        is_deferred = unanswered[-1].does(Act.DEFERS)
        return Turn(Reason.BLOCKED if is_deferred else Reason.REVIEWED, unanswered[-1])
    return _with_nothing_for_the_author(exchange, moves)


def approvals(exchange: Exchange) -> list[Event]:
    """Returns each maintainer's approval of the code as it is now, by a review or by words such as "LGTM"."""
    pushes = [push for push in exchange.thread.of_kind("pushed") if exchange.is_by_author(push)]
    by_person: dict[str, Event] = {}
    for post in after(exchange.maintainers_posts, pushes[-1].at if pushes else None):
        if post.state in ("changes_requested", "dismissed"):
            by_person.pop(post.actor, None)
        elif _is_approval(post):
            by_person.setdefault(post.actor, post)
    return sorted(by_person.values(), key=in_order_of_time)


def awaiting_review(exchange: Exchange) -> Turn:
    """Returns the turn on a pull request that needs a maintainer's review, and has had none."""
    if exchange.maintainers_posts:
        return Turn(Reason.NO_REVIEW, exchange.maintainers_posts[-1], waits_on=(exchange.maintainers_posts[-1].actor,))
    requested = tuple(request.state for request in requested_reviewers(exchange))
    return Turn(Reason.NO_RESPONSE, _latest(exchange.thread, "ready"), waits_on=requested)


def has_asked_for_review(exchange: Exchange) -> bool:
    """Says whether a person's review is requested, or was requested and given. A program's change counts only then."""
    was_given = bool(exchange.thread.of_kind("review_requested") and exchange.maintainers_posts)
    return was_given or bool(requested_reviewers(exchange))


def requested_reviewers(exchange: Exchange) -> list[Event]:
    """Returns the requests for a review that stand now, apart from those whose reviewer has written since."""
    open_requests: dict[str, Event] = {}
    for event in exchange.thread.of_kind("review_requested", *POSTS):
        if event.kind != "review_requested":
            open_requests.pop(event.actor.lower(), None)
        elif event.state in exchange.thread.reviewers and not exchange.thread.people.is_program(event.state):
            open_requests[event.state.lower()] = event
    return list(open_requests.values())


def _is_approval(post: Event) -> bool:
    if post.kind == "review" and post.state == "approved":
        return True
    # "LGTM" on one line is about that line.
    return post.kind != "review_comment" and post.state in ("", "commented") and post.does(Act.APPROVES)


def _authors_moves(exchange: Exchange) -> list[Event]:
    """Returns what the author did that hands the pull request back: a push, an answer, or a request for review."""
    moves = []
    for event in exchange.thread.of_kind("pushed", "review_requested", "ready", *POSTS):
        if not exchange.is_by_author(event) or _is_anothers_commit(exchange, event):
            continue
        if event.kind not in POSTS or not (_is_promise(event) or _is_empty_review(event)):
            moves.append(event)
    return moves


def _is_anothers_commit(exchange: Exchange, event: Event) -> bool:
    """Says whether a commit that names nobody came with a forced push by someone other than the author."""
    if event.kind != "pushed" or event.actor:
        return False
    by_others = [push for push in exchange.thread.of_kind("pushed") if not exchange.is_by_author(push)]
    return any(abs(push.at - event.at) <= ONE_SITTING for push in by_others)


def _is_promise(post: Event) -> bool:
    return post.does(Act.PROMISES) and not post.does(Act.ASKS, Act.REMINDS, Act.DELIVERS)


def _is_empty_review(post: Event) -> bool:
    """Says whether it is only the review that GitHub wraps around comments on lines."""
    return post.kind == "review" and post.state in ("commented", "dismissed") and not post.excerpt


def _obstacle(exchange: Exchange) -> Turn | None:
    """Returns the author's turn if it is a draft, has conflicts, or its own checks fail."""
    thread = exchange.thread
    # A coding agent leaves its work a draft when it asks for a review.
    is_draft = thread.is_draft and not thread.people.is_by_bot(thread.opened)
    if is_draft or _UNFINISHED_TITLE.search(thread.title):
        return Turn(Reason.DRAFT, _latest(thread, "draft"))
    if conflict := _conflict(exchange):
        return Turn(Reason.CONFLICTS, conflict)
    if thread.checks == "failing":
        return Turn(Reason.CHECKS_FAIL, _latest(thread, "status"))
    return None


def _latest(pull: Thread, kind: str) -> Event:
    """Returns the last event of a kind, or else the opening."""
    return [pull.opened, *pull.of_kind(kind)][-1]


def _conflict(exchange: Exchange) -> Event | None:
    """Returns GitHub's word that it has conflicts. Where that is not known, a bot's notice since the last push."""
    if exchange.thread.has_conflicts is not None:
        return _latest(exchange.thread, "status") if exchange.thread.has_conflicts else None
    mended = [*exchange.thread.of_kind("pushed"), *(post for post in exchange.authors_posts if post.does(Act.DELIVERS))]
    comments = after(exchange.thread.of_kind("comment"), max((event.at for event in mended), default=None))
    notices = [post for post in comments if exchange.thread.people.is_by_bot(post) and post.does(Act.CONFLICTS)]
    return notices[0] if notices else None


def _change_request(exchange: Exchange, last_move: datetime | None) -> Event | None:
    """Returns a request for changes that the author has not answered, and its reviewer has not taken back."""
    by_person: dict[str, Event] = {}
    for post in after(exchange.posts, last_move):
        if post.state == "changes_requested":
            by_person[post.actor] = post
        elif post.state in ("approved", "dismissed"):
            by_person.pop(post.actor, None)
    return next(iter(by_person.values()), None)


def _open_promise(exchange: Exchange, last_move: datetime | None) -> Event | None:
    """Returns the author's "I will fix that", if nothing has come of it and no approval has made it needless."""
    promises = [post for post in after(exchange.authors_posts, last_move) if _is_promise(post)]
    if promises and not after(approvals(exchange), promises[-1].at):
        return promises[-1]
    return None


def _by_approval(exchange: Exchange, unanswered: list[Event]) -> Turn | None:
    """Returns the turn after an approval, unless the author plainly owes somebody an answer.

    Other words beside an approval block nothing, and the line quotes them.
    """
    approved = approvals(exchange)
    if not approved:
        return None
    approvers = [post.actor for post in approved]
    for post in unanswered:
        is_by_maintainer = exchange.is_by_maintainer(post)
        asks = exchange.thread.opened.actor.lower() in post.addresses or post.does(Act.CONFLICTS)
        asked_before = post.at < approved[0].at and exchange.asks_the_author(post)
        is_anothers_review = post.kind != "comment" and post.actor not in approvers
        if is_by_maintainer and (asks or asked_before or is_anothers_review):
            return None
        if is_anothers_review and post.at > approved[-1].at:
            return None
    if exchange.thread.people.can_merge(exchange.thread.opened):
        return Turn(Reason.APPROVED, approved[0], waits_on=(exchange.thread.opened.actor,))
    return Turn(Reason.APPROVED, approved[0], waits_on=tuple(approvers))


def _unanswered(exchange: Exchange, last_move: datetime | None) -> list[Event]:
    """Returns what calls for the author's answer, without the remarks of an approval or of a dismissed review."""
    posts = [post for post in after(exchange.posts, last_move) if not exchange.is_by_author(post)]
    verdicts = {post.actor: post for post in posts if _is_approval(post) or post.state == "dismissed"}
    return [post for post in posts if _is_feedback(exchange, post) and not _is_waived(post, verdicts.get(post.actor))]


def _is_waived(post: Event, verdict: Event | None) -> bool:
    """Says whether a post came before its writer's verdict, or belongs to it."""
    if verdict is None:
        return False
    can_follow = verdict.state != "dismissed" or post.kind == "review_comment"
    return post.at <= verdict.at + (ONE_SITTING if can_follow else timedelta())


def _is_feedback(exchange: Exchange, post: Event) -> bool:
    """All that a maintainer says is, unless it leaves the next step with the maintainers. Of others, only a review."""
    if _is_empty_review(post) or _is_approval(post):
        return False
    if post.kind == "review_comment" or exchange.asks_the_author(post) or post.does(Act.CONFLICTS):
        return True
    if post.excerpt and not post.has_more and not further_words(post.excerpt):
        return False
    if not exchange.is_by_maintainer(post):
        return post.kind == "review"
    addressed = post.addresses or called_in(post.excerpt)
    passes_it_on = bool(addressed) and exchange.thread.opened.actor.lower() not in addressed
    return not passes_it_on and not post.does(Act.PROMISES, Act.THANKS)


def _with_nothing_for_the_author(exchange: Exchange, moves: list[Event]) -> Turn:
    """Returns the turn when the author has answered all that was said, if anything was."""
    thread = exchange.thread
    if deferral := _authors_deferral(exchange, moves):
        return Turn(Reason.BLOCKED, deferral)
    reviews = [post for post in exchange.maintainers_posts if _is_feedback(exchange, post) or _is_approval(post)]
    if reviews and (answers := after(moves, exchange.maintainers_posts[-1].at) or after(moves, reviews[-1].at)):
        answer = max([answers[0], *thread.of_kind("ready")], key=in_order_of_time)
        requested = tuple(request.state for request in requested_reviewers(exchange))
        return Turn(Reason.AUTHOR_REPLIED, answer, waits_on=requested or (reviews[-1].actor,))
    is_seen = bool(exchange.maintainers_posts) or exchange.is_a_maintainers_own
    if is_seen and (asked := common.by_name(exchange) or _by_review_request(exchange)):
        return asked
    return Turn(Reason.MAINTAINERS_OWN, thread.opened) if exchange.is_a_maintainers_own else awaiting_review(exchange)


def _authors_deferral(exchange: Exchange, moves: list[Event]) -> Event | None:
    """Returns the author's last post if it says that the work waits, and the author has done nothing since."""
    if not exchange.authors_posts:
        return None
    last = exchange.authors_posts[-1]
    defers = last.does(Act.DEFERS) and not last.does(Act.REMINDS)
    return last if defers and not after(moves, last.at) else None


def _by_review_request(exchange: Exchange) -> Turn | None:
    """Returns the turn of the maintainers, or their team, whose review is requested."""
    people = exchange.thread.people
    requests = [
        request
        for request in requested_reviewers(exchange)
        if "/" in request.state or people.is_maintainer(request.repo, request.state)
    ]
    if not requests:
        return None
    return Turn(Reason.ASKED_BY_NAME, requests[0], waits_on=tuple(request.state for request in requests))
