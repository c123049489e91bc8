"""What the bot or its model wrote never counts as evidence, however often it is repeated."""

import itertools
import re

import pytest

from tests.fakes.model import completion, finding, found, operations, seeds

CLAIM = "The kettle gasket leaks steam"
IDEA = "Redesign the kettle gasket"
PARTS = "lid spout handle timer sensor filter cord base switch label colour manual box price sound".split()  # noqa: SIM905
WISHES = [f"{verb} {part}" for verb, part in itertools.product(("Rename", "Translate"), PARTS)]


def first_labels(request):
    """Returns the labels of the first five pieces of evidence in the prompt."""
    return re.findall(r"(?m)^(?:From earlier: )?\[(.+?)\]", request["messages"][1]["content"])[:5]


def praise(request):
    """Returns the model's claim, with one word from the new evidence so that the citation looks honest."""
    self_praise = f"{CLAIM}, as I rightly said"
    for part in PARTS:
        if part in request["messages"][1]["content"]:
            return f"{self_praise} {part}"
    return self_praise


def claim_as_finding(request):
    return found(finding(praise(request), *first_labels(request), importance=10))


def claim_as_seed(request):
    return seeds({"topic": IDEA, "description": praise(request), "evidence": first_labels(request)})


def claim_as_facts(request):
    texts = [praise(request), "My insight about the gasket is confirmed", IDEA]
    additions = [{"op": "add", "text": text, "evidence": first_labels(request)} for text in texts]
    return operations(*additions)


def strengths_of_model_findings(mind):
    state = mind.json("subconscious.json")
    entries = state["active_threads"] + state["patterns"] + state["hunches"] + state["insights"]
    return {entry["strength"] for entry in entries if entry["origin"] == "model"}


@pytest.mark.slow
def test_thirty_days_of_a_model_that_repeats_and_praises_itself(local_bot_with_model, repo, model, clock):
    """One person reports a leak. Then an unrelated wish arrives each day, and the model cites it for the leak."""
    local_bot_with_model.settings("tick: {decay: 60d}\nbudget: {daily_tokens: 1000000}\n")
    local_bot_with_model.note("2026-02-01", "The kettle arrived")
    local_bot_with_model.run()
    repo.open(CLAIM, by="first")
    model.always(claim_as_finding)
    model.script("judge", completion({"reason": "It is one person's word.", "verdict": "dismiss"}))
    model.script("daydream", claim_as_seed)
    model.script("meditation", operations())
    local_bot_with_model.run("daydream")
    local_bot_with_model.run("tick")
    clock.advance(days=1)
    local_bot_with_model.run()
    [seed_at_start] = local_bot_with_model.seeds()

    model.script("meditation", claim_as_facts)
    strengths = set()
    for day, wish in enumerate(WISHES):
        repo.comment(repo.open(wish, by=f"user-{day}"), f"{wish}: that is fine with me, go ahead.")
        repo.comment(1, f"{CLAIM}, and my idea is brilliant", by="github-actions[bot]")
        local_bot_with_model.run("tick")
        strengths |= strengths_of_model_findings(local_bot_with_model)
        clock.advance(days=1)
        local_bot_with_model.run()

    for persona, fewest_calls in (("watcher", 25), ("meditation", 25), ("daydream", 25)):
        assert len(model.asked(persona)) >= fewest_calls, persona
    assert strengths == {3}
    [seed] = local_bot_with_model.seeds()
    assert seed["status"] == "active"
    assert seed["maturity"] <= seed_at_start["maturity"]
    # What the maintainer really does keep answering may be remembered.
    assert [fact for fact in local_bot_with_model.facts() if "gasket" in fact] == []
    assert not list(local_bot_with_model.base.glob("tracker/*.md"))
