"""Follows "duplicate of" from one issue to the next."""

from collections.abc import Callable


def end_of_chain(number: int, duplicate_of: Callable[[int], int]) -> int:
    """Returns the issue at which the chain ends. `duplicate_of` gives 0 for that one. A circle ends at its oldest."""
    chain = [number]
    while following := duplicate_of(chain[-1]):
        if following in chain:
            return min(chain[chain.index(following) :])
        chain.append(following)
    return chain[-1]
