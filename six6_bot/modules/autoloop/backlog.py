"""Makes the backlog review: on command, and once a month if a model recommends enough closes."""

from datetime import datetime, timedelta

from six6_bot.modules import Context
from six6_bot.modules.autoloop.asking import new_decision
from six6_bot.modules.autoloop.backlog_advice import PERSONA, advise
from six6_bot.modules.autoloop.backlog_leads import merges_that_name
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.question import queue_question
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.signals import LOCAL, Signal, thread_subject
from six6_bot.rules.backlog import BACKLOG, Advice, Backlog, BacklogReview
from six6_bot.rules.importance import ROUTINE
from six6_bot.rules.offers import Offer, action_on, reply_there, title_in_a_list
from six6_bot.store.files import CURSORS, FINDINGS
from six6_bot.text.inert import paragraphs
from six6_bot.text.phrases import count, listing
from six6_bot.text.templates import render
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.world import World

LINES = 10
_FEWEST_RECOMMENDED = 3
_MOST_MERGES_SHOWN = 3
_MONTH = timedelta(days=30)
_KEPT_FOR = timedelta(days=365)


def pending_review(decisions: list[Decision]) -> Decision | None:
    return next((each for each in decisions if each.pending and each.finding.rule == BacklogReview.name), None)


def ask_now(queue: DecisionQueue, command: Signal) -> Decision | None:
    """Queues a list of the next dormant threads, if there are any. A list that nobody answered may come again."""
    threads = _unlisted(queue, [each for each in queue.decisions if each.answer])[:LINES]
    return _ask(queue, threads, _with_advice(queue, threads), command) if threads else None


def has_work(context: Context, new: list[Signal]) -> bool:
    """Says whether the month is up, or a thread on which a model has advised has changed."""
    advice = BACKLOG.view(context.store).advice
    return any(signal.subject in advice for signal in new) or _is_month_up(context)


def look_after(queue: DecisionQueue, new: list[Signal]) -> None:
    """Forgets the advice that no longer holds. Once a month it has ten more threads read, and asks if it has cause."""
    context = queue.context
    if not has_work(context, new):
        return
    backlog = BACKLOG.load(context.store)
    threads = filter(None, map(context.world.thread, backlog.advice))
    current = {thread.subject: advice for thread in threads if (advice := backlog.on(thread))}
    backlog.advice = {subject: advice for subject, advice in current.items() if context.now - advice.at < _KEPT_FOR}
    BACKLOG.save(context.store, backlog)
    if not _is_month_up(context):
        return
    unlisted = _unlisted(queue, [each for each in queue.decisions if each.issue_number])
    not_kept = [thread for thread in unlisted if (advice := backlog.on(thread)) is None or advice.quote]
    chosen = [] if pending_review(queue.decisions) else not_kept[:LINES]
    backlog = _with_advice(queue, chosen)
    recommended = [thread for thread in chosen if (advice := backlog.on(thread)) and advice.quote]
    if len(recommended) >= _FEWEST_RECOMMENDED:
        _ask(queue, chosen, backlog, None)
    else:
        queue.thoughts.append(Thought("The backlog has too little to close for a list").as_bookkeeping())


def _is_month_up(context: Context) -> bool:
    """The first month begins with the first run, so that the project's merged changes have been read by its end."""
    if not context.agent.ready(PERSONA) or BacklogReview.name in context.settings.rules.disabled:
        return False
    began = CURSORS.view(context.store).started.get(context.access.project, context.now)
    is_due = context.now >= (BACKLOG.view(context.store).looked_at or began) + _MONTH
    return is_due and FINDINGS.view(context.store).dormant >= _FEWEST_RECOMMENDED


def _unlisted(queue: DecisionQueue, reviews: list[Decision]) -> list[Thread]:
    """Returns the dormant threads that are not muted, and that none of these decisions has listed within a year."""
    context = queue.context
    left_out = {topic for decision in queue.decisions for topic in decision.muted}
    for review in reviews:
        listed_at = review.settled_at or review.raised_at
        if review.finding.rule == BacklogReview.name and context.now - listed_at < _KEPT_FOR:
            left_out.update(thread.subject for thread in review.finding.evidence)
    unread = {LOCAL, *context.unwatched_repos()}
    threads = dormant_threads(context.world, context.now)
    return [thread for thread in threads if thread.subject not in left_out and thread.repo not in unread]


def dormant_threads(world: World, now: datetime) -> list[Thread]:
    """Returns first those that are owed, then those that a merged change names, and then the longest untouched."""
    dormant = [thread for thread in world.open_threads() if thread.dormant_from <= now]
    return sorted(
        dormant, key=lambda each: (not _is_owed(each, world), not merges_that_name(each, world), each.dormant_from)
    )


def _is_owed(thread: Thread, world: World) -> bool:
    return whose_turn(thread, world).whose == "maintainers"


def _with_advice(queue: DecisionQueue, threads: list[Thread]) -> Backlog:
    """Has a model read those of the threads that it has not read yet, if there is one. Returns the saved record."""
    context = queue.context
    backlog = BACKLOG.load(context.store)
    unread = [thread for thread in threads if backlog.on(thread) is None or context.world.pulls_that_fix(thread)]
    if unread and context.agent.ready(PERSONA):
        advice, dropped = advise(context.agent, unread)
        backlog.advice |= advice
        queue.thoughts += dropped
    backlog.looked_at = context.now
    BACKLOG.save(context.store, backlog)
    return backlog


def _ask(queue: DecisionQueue, threads: list[Thread], backlog: Backlog, command: Signal | None) -> Decision:
    """Queues the list. Its id and its time come from its cause, so a run that was rolled back finds it again."""
    since = command.at if command else queue.context.now - _MONTH
    world = queue.context.world
    finding = Finding(
        id=BacklogReview().finding_id(command.id if command else f"{since:%Y-%m}:{threads[0].subject}"),
        rule=BacklogReview.name,
        thread="librarian",
        repo=threads[0].repo,
        origin="person" if command else "rules",
        summary=f"A review of {count(len(threads), 'dormant thread')}",
        reason="no person has touched them for 180 days",
        importance=ROUTINE,
        evidence=[world.cite_thread(thread) for thread in threads],
        since=since,
    )
    options = [_closing(queue.context, thread, backlog.on(thread)) for thread in threads]
    question = f"Backlog: close any of {count(len(threads), 'dormant thread')}, from {finding.evidence[0].label} on?"
    decision = new_decision(queue, finding, Offer(question, options, recommended=0, is_checklist=True))
    queue.decisions.append(decision)
    queue_question(queue, decision)
    return decision


def closing_text(*, is_pull: bool, fixed_by: int, continued_in: int) -> str:
    """Returns what a close posts on a dormant thread."""
    return render("posts/dormant", is_pull=is_pull, fixed_by=fixed_by, continued_in=continued_in).strip()


def _closing(context: Context, thread: Thread, advice: Advice | None) -> Option:
    """Returns the option to close a thread with a courteous text, or else that text and the way there."""
    world = context.world
    cited = world.cite_thread(thread)
    to_close = advice if advice and advice.quote else None
    fix = world.thread(thread_subject(thread.repo, to_close.fixed_by)) if to_close else None
    continued_in = to_close.continued_in if to_close else 0
    text = closing_text(is_pull=thread.is_pull, fixed_by=fix.number if fix else 0, continued_in=continued_in)
    if thread.repo != context.access.writable or cited.is_discussion:
        option = reply_there(cited, f"Close {cited.label} yourself", text)
    else:
        close = action_on(cited, "close", reason="completed" if fix else "not_planned")
        option = Option(
            effect="write",
            name=f"Close {cited.label}",
            quote=paragraphs(text),
            done=f"I closed {cited.label}",
            actions=[action_on(cited, "comment", body=text), close],
        )
    # A recommended close points to its fix alone: any other merge beside it would be taken for its reason.
    merges = filter(None, [fix]) if to_close else merges_that_name(thread, world)[:_MOST_MERGES_SHOWN]
    option.evidence = [world.cite(pull.opened) for pull in merges]
    sentences = [title_in_a_list(cited)]
    if _is_owed(thread, world):
        sentences.append("It waits for a maintainer")
    if merged := [f"{pull.label} {title_in_a_list(pull)}" for pull in option.evidence]:
        sentences.append(f"See the merged {listing(merged)}")
    option.detail = ". ".join(sentences)
    option.is_opt_in = to_close is None
    return option
