"""Do the rules alone tell whether a pull request's author must act on a reviewer's comment?

`reviews/comments.jsonl` has one comment a line, with its `body`, `review_state`, `author`, `reviewer` and `label`.
"""

import json
from collections.abc import Iterator

from benchmarks.bench import Bench, Row
from tests.threads.stories import thread_of, turn_in, world_of

_VERBS = {None: "says", "APPROVED": "approves", "CHANGES_REQUESTED": "objects", "COMMENTED": "reviews"}


def measure(bench: Bench) -> Iterator[Row]:
    """Puts each comment alone on a pull request, as a maintainer's, and compares whose turn it then is."""
    text = (bench.folder("reviews") / "comments.jsonl").read_text(encoding="utf-8")
    comments = [json.loads(line) for line in text.split("\n") if line]
    labels = [comment["label"] == "author_action" for comment in comments]
    right = 0
    for comment, must_act in zip(comments, labels, strict=True):
        step = f"lead {_VERBS[comment['review_state']]} {comment['body']}"
        turn = turn_in(world_of(thread_of("pull", [step], by=comment["author"])))
        right += (turn.whose == "author") == must_act
    name = f"Must the author act on this comment? The rules alone, on {len(comments)}"
    yield Row(name, f"Always yes: {sum(labels) / len(labels):.2f}", f"{right / len(labels):.2f}")
