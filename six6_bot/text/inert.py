"""Makes outside text harmless in each place where it can end up."""

import html
import re

from six6_bot.text.markdown import CodeBlock, prose_and_code
from six6_bot.text.redact import mask_secrets, redact

_ZERO_WIDTH_SPACE = "\u200b"
# An escape takes the rest of its terminal code with it.
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff](?:(?<=\x1b)\[[0-?]*[ -/]*[@-~])?"
)
# The start of a mention, a reference, an address or an HTML comment. GitHub ignores each once it is split.
_LIVE_PREFIX = re.compile(r"@(?=\w)|#(?=\d)|GH-(?=\d)|:(?=//)|\bwww(?=\.)|<(?=!--)|\bgithub(?=\.com/)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?=[ #])")
_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_HEADING_OR_BULLET = re.compile(r"(?:#{1,6}|[-*]) ")
_ITEM_PATH = re.compile(r"/(?:issues|pull|discussions)/\d+")
_GITHUB = "https://github.com/"


def without_control_characters(text: str) -> str:
    return _CONTROL_CHARACTER.sub("", text)


def printable(text: str) -> str:
    """Returns text that is safe in a terminal or a job's log: no sure secret, control character or workflow command."""
    text = mask_secrets(without_control_characters(text))
    if "::" in text:
        # A visible space, because the runner's string comparison can skip zero-width characters.
        text = re.sub(r"(?m)^((?:[^\S\n]|\u200b)*+):(?=:)", r"\1: ", text)
    return text.replace("##[", "## [")


def one_line(text: str) -> str:
    """Returns printable text on one line, with each run of white space as one space."""
    return printable(" ".join(text.split()))


def outside_text(text: str) -> str:
    """Returns a log or a stranger's text as it may come in: printable, and without whatever may be a secret."""
    return printable(redact(without_control_characters(text)))


def outside_line(text: str) -> str:
    """Returns what `outside_text` does, on one line."""
    return one_line(redact(without_control_characters(text)))


def _unlinked(text: str) -> str:
    """Returns one line that mentions nobody, refers to no issue, links nowhere and forges no marker."""
    return with_split_prefixes(one_line(text))


def with_split_prefixes(text: str) -> str:
    """Returns text that looks the same, and in which GitHub finds no mention, reference, address or comment."""
    return _LIVE_PREFIX.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def headline(text: str) -> str:
    """Returns one line for a commit message or an Issue's title.

    `#12` becomes "issue 12", since GitHub would link it there, and not to an address of our choosing.
    """
    text = re.sub(r"(?<=pull request )#(?=\d)", "", text)
    text = re.sub(r"(?<=\w)#(?=\d)", " #", text)
    return _unlinked(re.sub(r"#(?=\d)", "issue ", text))


def markdown(text: str) -> str:
    """Returns one line of Markdown that renders as the text itself. Only harmless code spans stay markup."""
    rendered = []
    for index, part in enumerate(_CODE_SPAN.split(_unlinked(text))):
        is_code = index % 2 == 1  # `split` gives prose and code in turn.
        is_harmless = is_code and not re.search(r"[<>\[\]&\\]", part)  # A renderer may not take it for code.
        rendered.append(f"`{part}`" if is_harmless else _escaped(part))
    # A code span that became prose may complete a mention or a reference.
    return with_split_prefixes("".join(rendered))


def paragraphs(text: str) -> str:
    """Returns several lines as inert as `markdown` makes one, but with their headings, bullets and code blocks."""
    lines = []
    for part in prose_and_code(mask_secrets(text).replace("\r\n", "\n").strip()):
        if isinstance(part, CodeBlock):
            lines += ["```", *map(_code_line, part.code), "```"]
        else:
            lines.append(_prose_line(part))
    return "\n".join(lines)


def code_block(lines: list[str]) -> str:
    """Returns lines of output as a fenced block that none of them can close."""
    return "\n".join(["```text", *map(_code_line, lines), "```"])


def _code_line(line: str) -> str:
    """Returns a line of a code block with its indent. It cannot close the block."""
    indent = len(line) - len(line.lstrip())
    return " " * indent + _unlinked(line).replace("```", "'''")


def _prose_line(line: str) -> str:
    """Returns an escaped line with its heading mark or bullet. It cannot be read as a `/six6` command."""
    line = line.lstrip()
    match = _HEADING_OR_BULLET.match(line)
    mark = match[0] if match else ""
    escaped = markdown(line.removeprefix(mark))
    return mark + re.sub(r"(?i)^/(?=six6)", f"/{_ZERO_WIDTH_SPACE}", escaped)


def in_file(text: str, *, links: bool = False) -> str:
    """Returns one line for a Markdown file of the state.

    A mention or `#12` is not live in a file, so it stays whole and a search finds it. With `links`, a maintainer's
    Markdown is kept, except for HTML and images.
    """
    if links:
        return one_line(text).replace("<", "&lt;").replace("![", "!\\[")
    return re.sub(f"(?<=[#@]){_ZERO_WIDTH_SPACE}", "", markdown(text))


def in_message(text: str) -> str:
    """Returns plain text for a chat or a phone, with its lines. It mentions nobody, and has no tag or live address."""
    split = with_split_prefixes(printable(text)).replace(f"#{_ZERO_WIDTH_SPACE}", "#")
    return re.sub(r"<(?=[^\s\u200b])|\](?=\()", rf"\g<0>{_ZERO_WIDTH_SPACE}", split)


def plain(text: str) -> str:
    """Turns Markdown that the bot wrote back into plain text: links become their labels, and escapes are undone."""
    without_links = re.sub(r"(?<!\\)\[((?:\\.|[^\[\]\\])*+)\]\([^()\s]*+\)", r"\1", text)
    without_markup = re.sub(r"\\(.)|`", r"\1", without_links)
    return html.unescape(without_markup).replace(_ZERO_WIDTH_SPACE, "")


def _escaped(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def link_target(url: str) -> str:
    """Returns the address if it is safe inside a Markdown link, or else an empty string."""
    return url if re.fullmatch(r"https?://[^\s<>()\[\]`\"\\]+", url) else ""


def without_backlink(url: str) -> str:
    """Returns an address that leaves no "mentioned this" on the item it links to, or "" if the host has none."""
    if not _ITEM_PATH.search(url):
        return url
    if url.startswith(_GITHUB):
        return "https://redirect.github.com/" + url.removeprefix(_GITHUB)
    return ""
