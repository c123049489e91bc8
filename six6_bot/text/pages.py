"""Turns web pages into plain text."""

import re


def as_text(html: str) -> str:
    """Returns the text that a browser would show. Raises ImportError without the `senses` extra."""
    import inscriptis

    lines = (" ".join(line.split()) for line in inscriptis.get_text(html).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
