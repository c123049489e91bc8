"""`six6 replay` shows what the bot would have done over a repository's history."""

import json
import runpy
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.fakes.deployment import six6
from tests.fakes.github import TOKEN

DEMO = runpy.run_path(str(Path(__file__).parents[2] / "examples/demo.py"))
NOW = datetime(2026, 3, 22, 9, tzinfo=UTC)
CLOCK = {"SIX6_NOW": NOW.isoformat()}
FEW_STEPS = ("--step", "7d")


@pytest.fixture
def replay(tmp_path):
    """A function that replays the demo's history, with further flags and variables."""
    DEMO["write_history"](tmp_path / "history", NOW)

    def run_command(*flags, **variables):
        return six6(tmp_path, CLOCK | variables, "replay", "history", "--step", "6h", *flags)

    return run_command


@pytest.mark.slow
def test_the_demo_gives_a_full_brief_and_a_question_that_can_be_answered(replay, tmp_path):
    brief = replay("--base-dir", "demo").out
    for title in ("Decide", "Your turn", "Keeps coming back", "Ideas"):
        assert title in brief
    assert "water tank is removed" not in brief, "a maintainer has that crash in hand"
    assert "also as #12 and #11. All are closed" in brief, "the crash at the same tank is another trouble"
    command = brief.partition("answer with: six6 ")[2].splitlines()[0].split()
    assert "Option 1 it is" in six6(tmp_path, CLOCK, *command).out


def test_why_counts_a_wait_to_the_end_of_the_replay(replay, tmp_path):
    replay(*FEW_STEPS, "--base-dir", "demo")
    at_its_end = six6(tmp_path, CLOCK, "why", "7", "--base-dir", "demo").out
    a_year_later = {"SIX6_NOW": (NOW + timedelta(days=365)).isoformat()}
    assert "the maintainers' turn" in at_its_end
    assert six6(tmp_path, a_year_later, "why", "7", "--base-dir", "demo").out == at_its_end


@pytest.mark.slow
def test_json_is_alone_on_standard_output(replay):
    report = replay("--json").json
    assert list(report) == ["days", "opened", "flagged", "related", "looks_like", "labels", "model", "own_rules"]
    opened = [(issue["kind"], issue["evidence"][0]) for issue in report["opened"]]
    assert opened == [("decision", 7), ("decision", 4), ("idea", 8)]
    assert report["flagged"] == [2, 3, 7, 13, 14]
    assert report["related"]["6"][0] == 4
    for number, related_numbers in report["related"].items():
        assert all(earlier < int(number) for earlier in related_numbers), number
    assert report["model"] == {"calls": 0, "input_tokens": 0, "output_tokens": 0}


@pytest.mark.slow
def test_what_is_before_from_is_background_and_to_is_included(replay):
    first = f"{NOW - timedelta(days=2):%Y-%m-%d}"
    last = f"{NOW - timedelta(days=1):%Y-%m-%d}"
    report = replay("--json", "--from", first, "--to", last).json
    assert report["days"] == 2
    assert "decision" not in [issue["kind"] for issue in report["opened"]]
    assert "13" in report["related"]
    assert 7 not in report["flagged"]
    assert 4 in report["related"]["10"]


@pytest.mark.slow
def test_final_labels_and_milestones_are_not_shown_early(replay, tmp_path):
    path = tmp_path / "history/issues/7.json"
    final = {"labels": [{"name": "bug"}], "milestone": {"title": "2.0"}, "assignees": [{"login": "maintainer"}]}
    path.write_text(json.dumps(json.loads(path.read_text()) | final))
    assert replay("--json").json["opened"][0]["evidence"][0] == 7


def test_model_use_is_counted(replay, model):
    counted = replay("--json", *FEW_STEPS, **model.variables).json["model"]
    calls = len(model.requests)
    assert counted == {"calls": calls, "input_tokens": 100 * calls, "output_tokens": 20 * calls}
    assert calls > 0


@pytest.mark.slow
def test_the_likely_cost_is_told_before_anything_is_spent(replay, model, tmp_path):
    estimate = replay("--estimate", "--json", **model.variables).json
    assert model.requests == []
    assert not (tmp_path / ".six6/replay").exists()
    assert f"about {estimate['calls']} calls" in replay(**model.variables).err
    assert 0.5 < len(model.requests) / estimate["calls"] < 2


def test_an_unknown_kind_for_the_scripted_maintainer_is_refused(replay):
    result = replay("--refuse", "reports")
    assert result.code == 2
    assert "The kinds are report, " in result.err


@pytest.mark.slow
def test_a_mind_is_never_replayed_over(replay, tmp_path):
    (tmp_path / "mind").mkdir()
    (tmp_path / "mind/MEMORY.md").write_text("Mine")
    first = replay("--json", *FEW_STEPS, "--base-dir", "mind").json
    second = replay("--json", *FEW_STEPS, "--base-dir", "mind").json
    assert first == second
    assert sorted(path.name for path in (tmp_path / "mind").iterdir()) == ["MEMORY.md", "replay"]


def test_a_damaged_file_is_named_and_skipped(replay, tmp_path):
    (tmp_path / "history/issues/1.json").write_text("{")
    result = replay("--json", *FEW_STEPS)
    assert result.code == 0
    assert "1" not in result.json["related"]
    assert "1.json was skipped" in result.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--from", "soon"], "not a date"), (["--from", "2999-01-01"], "is after --to"), (["--step", "1"], "like 30m")],
)
def test_wrong_use_is_explained(replay, flags, message):
    result = replay(*flags)
    assert result.code == 2
    assert message in result.err


class TestFromTheApi:
    @pytest.fixture
    def replay(self, tmp_path, github, repo, clock):
        """A function that replays a named repository of the fake GitHub, where owner/project has ten issues."""
        wishes = [f"Wish {number}" for number in range(8)]
        for title in ("Segfault in the lid", "Segfault in the spout", *wishes):
            repo.comment(repo.open(title), "Me too", by="other")
            clock.advance(hours=3)
        repo.label(2, "bug")
        clock.advance(days=4)
        github.page_size = 3
        variables = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": TOKEN, "SIX6_NOW": clock.stamp()}
        return lambda name: six6(tmp_path, variables, "replay", name, "--step", "3d", "--json", "--base-dir", "out")

    @pytest.mark.slow
    def test_it_reads_half_a_year_and_writes_a_dashboard(self, replay, github, tmp_path):
        report = replay("owner/project").json
        assert report["days"] == 183
        assert report["flagged"] == [1, 2]
        assert len(report["related"]) == 10
        assert [issue["evidence"] for issue in report["opened"]] == [[1]], "the other was triaged"
        assert "Segfault in the lid" in (tmp_path / "out/dashboard.html").read_text()
        assert not github.writes

    @pytest.mark.slow
    def test_it_stops_short_of_the_rate_limit_and_goes_on_from_there(self, replay, github):
        results = []
        while not results or results[-1].code:
            github.graphql.points_left = 204
            results.append(replay("owner/project"))
            assert github.graphql.points_left >= 200
            assert len(results) < 6
        assert "Run the same command in an hour" in results[0].err
        assert len(results[-1].json["related"]) == 10

    def test_an_unknown_name_is_wrong_use(self, replay):
        for name in ("no/such", "nowhere"):
            result = replay(name)
            assert result.code == 2, name
            assert "folder" in result.err, name
