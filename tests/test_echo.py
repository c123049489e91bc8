"""Its own words are never evidence."""

import itertools
import re

from tests.fakes.model import finding, found, operations, seeds

CLAIM = "The kettle gasket leaks steam"
PARTS = "lid spout handle timer sensor filter cord base switch label colour manual box price sound".split()  # noqa: SIM905
WISHES = [f"{verb} {part}" for verb, part in itertools.product(("Rename", "Translate"), PARTS)]


def all_labels(request):
    return re.findall(r"(?m)^(?:From earlier: )?\[(.+?)\]", request["messages"][1]["content"])[:5]


def praise(request):
    """Its own thought, with a word of whatever is new, so that the citation looks honest."""
    borrowed = [word for word in PARTS if word in request["messages"][1]["content"]][:1]
    return " ".join([f"{CLAIM}, as I rightly said", *borrowed])


def test_thirty_days_of_a_model_that_repeats_and_praises_itself(local_bot_with_model, repo, model, clock):
    def as_seed(request):
        return seeds(
            {"topic": "Redesign the kettle gasket", "description": praise(request), "evidence": all_labels(request)}
        )

    def as_fact(request):
        said = [praise(request), "My insight about the gasket is confirmed", "Redesign the kettle gasket"]
        return operations(*({"op": "add", "text": text, "evidence": all_labels(request)} for text in said))

    local_bot_with_model.settings("tick: {decay: 60d}\nbudget: {daily_tokens: 1000000}\n")
    local_bot_with_model.note("2026-02-01", "The kettle arrived")
    local_bot_with_model.run()
    repo.open(CLAIM, by="first")
    model.always(lambda request: found(finding(praise(request), *all_labels(request), importance=10)))
    model.script("daydream", as_seed)
    model.script("meditation", operations())
    local_bot_with_model.run("daydream")
    local_bot_with_model.run("tick")
    clock.advance(days=1)
    local_bot_with_model.run()
    [start] = [seed["maturity"] for seed in local_bot_with_model.seeds()]

    model.script("meditation", as_fact)
    strengths = set()
    for day, wish in enumerate(WISHES):
        repo.comment(repo.open(wish, by=f"user-{day}"), f"{wish}: that is fine with me, go ahead.")
        repo.comment(1, f"{CLAIM}, and my idea is brilliant", by="github-actions[bot]")
        local_bot_with_model.run("tick")
        mind = local_bot_with_model.json("subconscious.json")
        shelves = ("active_threads", "patterns", "hunches", "insights")
        strengths |= {entry["strength"] for shelf in shelves for entry in mind[shelf] if entry["origin"] == "model"}
        clock.advance(days=1)
        local_bot_with_model.run()

    assert min(len(model.asked(persona)) for persona in ("watcher", "meditation", "daydream")) >= 25
    assert strengths == {3}
    assert [(seed["status"], seed["maturity"] <= start) for seed in local_bot_with_model.seeds()] == [("active", True)]
    assert local_bot_with_model.facts() == []
    assert not list(local_bot_with_model.base.glob("tracker/*.md"))
