"""Makes outside text harmless in each place where it can end up."""

import html
import re

from six6_bot.text.redact import redact

_BREAK = "\u200b"
_CONTROL = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|GH-(?=\d)|:(?=//)|\bwww(?=\.)|<(?=!--)|\bgithub(?=\.com/)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?=[ #])")
_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_THREAD_URL = re.compile(r"/(?:issues|pull|discussions)/\d+")
_GITHUB = "https://github.com/"


def printable(text: str) -> str:
    """For a terminal or an Actions log: no secret, control character or workflow command."""
    text = redact(_CONTROL.sub("", text))
    # A visible space, because the runner's string comparison can skip zero-width characters.
    return re.sub(r"(?m)^([\s\u200b]*):(?=:)", r"\1: ", text).replace("##[", "## [")


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def silent(text: str) -> str:
    """One line that mentions nobody, refers to no thread, links nowhere and forges no marker."""
    return _LIVE.sub(rf"\g<0>{_BREAK}", one_line(text))


def headline(text: str) -> str:
    """For a commit message or an Issue's title, where `#12` cannot be made a link of our choosing."""
    return silent(re.sub(r"(\w?)#(?=\d)", lambda found: f"{found[1]} issue " if found[1] else "issue ", text))


def markdown(text: str) -> str:
    """One line that renders as itself."""
    parts = _CODE.split(silent(text))
    return "".join(_code(part) if index % 2 else _escaped(part) for index, part in enumerate(parts))


def paragraphs(text: str) -> str:
    """Several lines. They keep their breaks, list marks and code blocks, and are otherwise as inert as `markdown`."""
    lines, fenced = [], False
    for line in redact(text).replace("\r\n", "\n").strip().split("\n"):
        if line.lstrip().startswith("```"):
            fenced = not fenced
            lines.append("```")
        elif fenced:
            lines.append(" " * (len(line) - len(line.lstrip())) + silent(line).replace("```", "'''"))
        else:
            lead = re.match(r"(?:#{1,6}|[-*]) ", line.lstrip())
            rest = line.lstrip()[lead.end() if lead else 0 :]
            lines.append((lead[0] if lead else "") + re.sub(r"(?i)^/(?=six6)", f"/{_BREAK}", markdown(rest)))
    return "\n".join(lines + ["```"] * fenced)


def in_file(text: str, *, links: bool = False) -> str:
    """For a page of the state, where a mention or `#12` is not live, and should stay as it is searched for.

    With `links`, a maintainer's own Markdown is kept, short of HTML and images.
    """
    if links:
        return one_line(text).replace("<", "&lt;").replace("![", "!\\[")
    return re.sub(f"(?<=[#@]){_BREAK}", "", markdown(text))


def plain(text: str) -> str:
    """Our own Markdown as it reads."""
    text = re.sub(r"(?<!\\)\[((?:\\.|[^\]\\])*)\]\([^)\s]*\)", r"\1", text)
    return html.unescape(re.sub(r"\\(.)|`", r"\1", text)).replace(_BREAK, "")


def _code(text: str) -> str:
    """Code stays code only if it would be harmless even where a renderer did not take it for code."""
    return _escaped(text) if re.search(r"[<>\[\]&\\]", text) else f"`{text}`"


def _escaped(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def link_target(url: str) -> str:
    """The address if it is safe inside a Markdown link, else nothing."""
    return url if re.fullmatch(r"https?://[^\s<>()\[\]`\"\\]+", url) else ""


def without_trail(url: str) -> str:
    """An address that leaves no "mentioned this" on its thread, or nothing where the host has no such form."""
    if not _THREAD_URL.search(url):
        return url
    return "https://redirect.github.com/" + url.removeprefix(_GITHUB) if url.startswith(_GITHUB) else ""
