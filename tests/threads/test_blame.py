"""Finding the change that a report blames."""

import pytest

from six6_bot.threads.posts.blame import blame_in

NUMBER = r"#(\d+)"


@pytest.mark.parametrize(
    ("text", "suspects"),
    [
        ("I bisected it to #12.", ["#12"]),
        ("4f2a9c1 is the first bad commit", ["4f2a9c1"]),
        ("This is a regression from https://github.com/a/b/commit/4f2a9c1d.", ["4f2a9c1d"]),
        ("It was introduced by 4f2a9c1 (#12). See also #13.", ["4f2a9c1", "#12"]),
    ],
)
def test_a_blamed_change_is_found(text, suspects):
    assert blame_in(text, NUMBER).suspects == suspects


@pytest.mark.parametrize(
    "text", ["See #12.", "Bisecting shows that the last good one is 4f2a9c1.", "Since 20240101 it fails."]
)
def test_a_mere_mention_blames_nothing(text):
    assert blame_in(text, NUMBER) is None
