"""What `six6 usage` says that the models have cost."""

import pytest

PRICED = "models:\n  prices:\n    small-1.5: {input: 0.5, output: 2}\n"


def spend(mind, model, input_tokens, output_tokens, **more):
    call = {"ts": mind.clock.tick(), "model": model, "input_tokens": input_tokens, "output_tokens": output_tokens}
    mind.append("memory/usage.jsonl", call | more)


def test_the_total_is_at_the_users_price(mind):
    mind.settings(PRICED)
    spend(mind, "small-1.5", 1_000_000, 0, persona="watcher")
    spend(mind, "small-1.5", 0, 500_000, persona="judge")
    assert mind.six6("usage").out.splitlines()[-1].split() == ["Total", "2", "0", "1,000,000", "500,000", "$1.5000"]


@pytest.mark.parametrize(("tokens", "dollars"), [(10, None), (0, 0.5)])
def test_a_model_without_a_price_leaves_the_total_unknown_unless_it_used_nothing(mind, tokens, dollars):
    mind.settings(PRICED)
    spend(mind, "small-1.5", 1_000_000, 0)
    spend(mind, "other", tokens, 0)
    assert mind.six6("usage", "--json").json["total"]["dollars"] == dollars


@pytest.mark.parametrize("price", ["0.5", "{input: 1}", "{input: -1, output: 1}", "{input: nan, output: 1}"])
def test_a_price_that_cannot_be_used_is_refused_with_its_line(mind, price):
    mind.settings(f"models:\n  prices:\n    small: {price}\n")
    result = mind.six6("usage")
    assert result.code == 2
    assert ".github/six6.yml:3:" in result.err
