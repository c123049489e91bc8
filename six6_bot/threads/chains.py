"""Follows "duplicate of" from one issue to the next."""

from six6_bot.threads.thread import Thread


def chain_from(thread: Thread) -> dict[int, Thread]:
    """Returns the thread, the issue that it duplicates, the one which that duplicates and so on, by their numbers."""
    chain = {thread.number: thread}
    while (original := thread.project.issues.get(thread.original)) and not original.is_gone:
        if original.number in chain:
            break
        chain[original.number] = original
        thread = original
    return chain


def end_of_chain(thread: Thread) -> Thread:
    """Returns the issue at which the chain ends, which is the thread itself if it duplicates none.

    A circle ends at its oldest.
    """
    chain = chain_from(thread)
    numbers = list(chain)
    last = chain[numbers[-1]]
    return chain[min(numbers[numbers.index(last.original) :])] if last.original in chain else last
