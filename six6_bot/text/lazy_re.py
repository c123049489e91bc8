"""Regular expressions that are compiled when they are first used.

Python compiles them in Python, and an idle run imports hundreds that it never uses. A module with many or long
patterns takes `compile` from here.
"""

import re
from typing import cast


def compile(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Returns a pattern with the methods of a compiled one. It cannot be passed to a function of `re`."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Is called once for each method, which is then found on the instance."""
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value
