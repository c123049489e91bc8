"""What the migration does to the questions that a release stored."""

import pytest

from tests.released.test_live_state import question

pytestmark = pytest.mark.slow


def test_they_lose_their_copies_of_posts(upgraded):
    assert '"excerpt"' in upgraded.read("data/decisions.jsonl")
    upgraded.run()
    assert '"excerpt"' not in upgraded.read("data/decisions.jsonl")


def test_a_known_issue_notice_is_still_assigned_to_nobody(upgraded):
    upgraded.repo.order("approve 1", question(upgraded, "Post a known-issue notice")["issue_number"])
    upgraded.run()
    [notice] = [issue for issue in upgraded.repo.threads.values() if issue["title"].startswith("Known issue")]
    assert notice["assignees"] == []
