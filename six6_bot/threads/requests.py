"""Finds what a thread asks of people by name, whoever's turn it is."""

from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.pulls import requested_reviewers


def open_requests(thread: Thread) -> dict[str, Event]:
    """Returns the assignment, the request for a review or the question that stands for each login, in lower case."""
    if thread.closed:
        return {}
    exchange = Exchange(thread)
    assignments = [step for step in thread.of_kind("assigned") if step.state in thread.assignees]
    steps = {step.state.lower(): step for step in [*assignments, *requested_reviewers(exchange)]}
    return steps | _open_questions(exchange)


def _open_questions(exchange: Exchange) -> dict[str, Event]:
    """Returns the post that asks each person who has not written since. An outsider's own thread is their turn."""
    thread = exchange.thread
    author = thread.opened.actor.lower()
    questions: dict[str, Event] = {}
    for post in [thread.opened, *exchange.posts]:
        if post.does(Act.SOLVED):
            questions = {login: question for login, question in questions.items() if question.actor != post.actor}
        questions |= {login: post for login in post.addresses if not thread.people.is_program(login)}
        questions.pop(post.actor.lower(), None)
    if not exchange.is_a_maintainers_own:
        questions.pop(author, None)
    return questions
