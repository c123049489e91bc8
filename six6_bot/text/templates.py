"""Renders the texts in `six6_bot/templates`."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment

from six6_bot import __version__
from six6_bot.text import approved, inert, phrases

_CACHE_FOLDER = Path(__file__).parent / "__pycache__"


class _CompiledTemplates(FileSystemBytecodeCache):
    """Keeps compiled templates beside Python's own bytecode. Like Python, it does without where it cannot write."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment() -> SandboxedEnvironment:
    """Returns the one Jinja environment, with our filters. It escapes by itself only in HTML templates."""
    environment = SandboxedEnvironment(
        loader=PackageLoader("six6_bot"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_CompiledTemplates(str(_CACHE_FOLDER), f"%s.{__version__}.jinja.cache"),
        auto_reload=False,
        optimized=False,
        autoescape=lambda name: ".html." in (name or ""),
    )
    environment.filters.update(
        md=inert.markdown,
        with_addresses=approved.with_addresses,
        code_block=inert.code_block,
        line=inert.one_line,
        printable=inert.printable,
        target=inert.link_target,
        day=phrases.day,
        counted=phrases.count,
        counted_in_words=phrases.count_in_words,
        listing=phrases.listing,
        sentence=phrases.sentence,
        span=phrases.span,
        span_rounded_up=phrases.span_rounded_up,
    )
    return environment


def render(template: str, /, **values: object) -> str:
    """Renders a template, named without `.jinja`, with no two blank lines in a row and one final newline."""
    text = _environment().get_template(template + ".jinja").render(values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
