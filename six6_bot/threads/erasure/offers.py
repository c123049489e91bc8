"""Keeps the sweep from changing what a yes would post, which must be the text that the maintainer was shown."""

from typing import Any


def keep_offers_exact(record: dict[str, Any], swept: dict[str, Any]) -> None:
    """Mends a swept record. A model's text that has changed is offered no more, and a rule's comment is put back."""
    match record:
        case {"change": {"actions": _}} if swept["change"] != record["change"]:  # The diff for a seed.
            swept["change"] = None
        case {"finding": {"rule": "proposal"}, "options": [{"actions": shown}, *_]}:
            if swept["options"][0]["actions"] != shown:
                swept["stale"] = True
        case {"finding": _, "options": [*options]}:
            for option, swept_option in zip(options, swept["options"], strict=False):
                _put_comment_back(option, swept_option)


def _put_comment_back(option: object, swept: dict[str, Any]) -> None:
    """A rule's comment is from a template or the settings, so a removed post can only have had the same words."""
    match option:
        case {"quote": quote, "actions": [{"verb": "comment"} as comment, *_]}:
            swept["quote"] = quote
            swept["actions"][0] = comment
