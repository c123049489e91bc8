"""Removes what a mail client adds to a reply: the quote's header, the earlier message and the signature block."""

from six6_bot.text import lazy_re

POST_MARKER = lazy_re.compile(r"<!-- six6:[0-9a-f]{16} -->")
"""Ends each of the bot's posts. In a person's comment it shows that a post was copied there."""
HIDDEN_ADDRESS = "***@***"
"""What GitHub puts for each address in a comment that came by mail."""

_LONGEST_HEADER = 300
_MOST_HEADER_LINES = 3
_MOST_WORDS_IN_SHORT_HEADER = 3
_FEWEST_FIELDS = 3
_INVISIBLE = " \t\u00a0\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"

_ADDRESS = lazy_re.compile(r"[\w*\]]@[\w*-]{1,60}\.[a-z*]{2}")
_SENDER = lazy_re.compile(r"\*@\*|@[\w.-]{1,60}>|(?:notifications|noreply)@")
"""An address as a header gives it, unlike one in a sentence: hidden, in brackets, or GitHub's own."""
_DATE = lazy_re.compile(r"(?<!\d)(?:20\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
_TIME = lazy_re.compile(r"(?<!\d)\d\d?[:.h]\d\d(?!\d)")
_WROTE = lazy_re.compile(
    r"""(?ix) \b(?: wrote | writes | schrieb | écrit | escribió | escreveu | scritto | schreef | skrev | kirjoitti
                  | napisał\w? | napsal\w? | pisze | yazd\u0131 | írta | menulis | написал\w? | пишет | έγραψε )\b
        | 写道 | 寫道 | 書きました | 작성 | كتب | כתב"""
)
_STARTS_AS_HEADER = lazy_re.compile(r"(?:On|Am|Le|El|Il|Em|Op|Den) ")
_FIELD = lazy_re.compile(r"[*| ]{0,3}[^\W\d_]{1,15}(?: [^\W\d_]{1,15}){0,2}[ \u00a0]?\*{0,2}[:\uff1a|]")
_TITLED_RULE = lazy_re.compile(r"-{2,40}[^-].{1,200}[^-]-{2,40}")
_RULE = lazy_re.compile(r"(?:[-_*=] ?){3,200}|[—─]{1,200}|<hr ?/?>")
_CERTAIN_TAIL = lazy_re.compile(r"(?i)--|_{5,}|-{1,40} ?Original Message ?-{1,40}")
_DEVICE_LINE = lazy_re.compile(r"(?mi)^Sent from my .*")
_FOOTER = lazy_re.compile(r"—?Reply to this email directly|Reply 1\b.{0,40}, or `?/six6 snooze")
# Apple Mail's HTML reaches GitHub with its line breaks gone: "yesSent from my iPhoneOn 2 Mar 2026, ...".
_LOST_LINE_BREAK = lazy_re.compile(r"(?<=[a-z\d.!])(?=Sent from my |(?:On|Am|Le|El) (?:\w{3,9},? ){0,2}\d)")
_AFTERTHOUGHT = lazy_re.compile(
    r"""(?ix) \W{0,3} (?:(?:oh|oops|sorry|no),?\ )?
        (?: (?: p\.?\ ?s | edit | actually | wait | scratch\ that | on\ second\ thoughts? | never\ ?mind | not\ yet
              | hold\ (?:on|off) | but\ only | only\ if | (?:ignore|forget|cancel)\ (?:it|that|my)
              | i\ (?:meant|take\ (?:it|that)\ back|changed\ my\ mind) )\b
          | (?:no|don.t|stop)\W{0,3}$ )"""
)
_CONTINUATION = lazy_re.compile(r"[a-z]|(?:But|Only|If|Unless|Not|Don.t|Do not)\b")


def came_by_mail(text: str) -> bool:
    """Says whether a comment shows traces of a mail client. In any other, a quotation or a rule is its author's own."""
    if HIDDEN_ADDRESS in text or POST_MARKER.search(text) or _DEVICE_LINE.search(text):
        return True
    lines = text.split("\n")
    headers = [line for line in lines if line.rstrip().endswith(":") and _WROTE.search(line) and not _is_command(line)]
    has_header = any(_DATE.search(line) and (_TIME.search(line) or _SENDER.search(line)) for line in headers)
    return has_header or "-- " in lines


def without_mail_parts(text: str) -> str:
    """Returns a text without its quoted lines, their header, a copy of the earlier message or a signature block.

    What the author wrote below a quote stays, and so does a postscript, since either may take an answer back.
    """
    if HIDDEN_ADDRESS in text:
        text = _LOST_LINE_BREAK.sub("\n", text)
    lines = _DEVICE_LINE.sub("", text).split("\n")
    _blank_headers_of_quotes(lines)
    start = _start_of_tail(lines)
    kept = lines[:start]
    tail = lines[start:]
    if not any(line.strip() for line in kept):
        kept = _lines_below_marker(tail)
    kept += [line for line in tail if _AFTERTHOUGHT.match(line.strip()) and not _is_quoted(line)]
    return POST_MARKER.sub("", "\n".join(line for line in kept if not _is_quoted(line)))


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _is_command(line: str) -> bool:
    """No mail client begins a line so, whatever times and addresses follow."""
    return line.lstrip().lower().startswith(("/six6", "@six6"))


def _blank_headers_of_quotes(lines: list[str]) -> None:
    """Empties each header, such as "On Monday, Ann wrote:", that stands above quoted lines."""
    last_filled = None
    for index, line in enumerate(lines):
        if not line.strip(_INVISIBLE):
            continue
        if last_filled is not None and _is_quoted(line) and not _is_quoted(lines[last_filled]):
            start = _start_of_header(lines, last_filled, is_above_quote=True)
            if start is not None:
                lines[start : last_filled + 1] = [""] * (last_filled + 1 - start)
        last_filled = index


def _start_of_header(lines: list[str], end: int, *, is_above_quote: bool) -> int | None:
    """Returns the first line of the header that ends on the line `end`, if one does. Clients wrap long headers."""
    last_line = lines[end].strip(_INVISIBLE)
    if not last_line.endswith((":", "\uff1a", "--")) or len(last_line) > _LONGEST_HEADER or _is_command(last_line):
        return None
    start = end
    for index in range(end, max(-1, end - _MOST_HEADER_LINES), -1):
        line = lines[index]
        if not line.strip() or len(line) > _LONGEST_HEADER or _is_quoted(line) or _is_command(line):
            break
        if _DATE.search(line) or _STARTS_AS_HEADER.match(line):
            start = index
            break
    header = " ".join(lines[start : end + 1]).strip(_INVISIBLE)
    return start if _is_header(header, is_above_quote=is_above_quote) else None


def _is_header(text: str, *, is_above_quote: bool) -> bool:
    """Says whether a text that ends in a colon tells who wrote a mail and when. Above a quote, less will do."""
    has_address = bool(_ADDRESS.search(text))
    has_date = bool(_DATE.search(text))
    has_time = bool(_TIME.search(text))
    if (has_address and is_above_quote) or (_SENDER.search(text) and (has_date or has_time)):
        return True
    if _WROTE.search(text):
        is_name_and_verb = is_above_quote and len(text.split()) <= _MOST_WORDS_IN_SHORT_HEADER
        return has_address or has_date or has_time or is_name_and_verb or bool(_STARTS_AS_HEADER.match(text))
    return is_above_quote and has_date and has_time


def _start_of_tail(lines: list[str]) -> int:
    """Returns the first line of the signature block or the unquoted earlier message, or else the number of lines."""
    stripped = enumerate(line.strip(_INVISIBLE) for line in lines)
    unquoted = {index: line for index, line in stripped if line and not _is_quoted(line)}
    ends_of_copies = {index for index, line in unquoted.items() if POST_MARKER.search(line) or _FOOTER.match(line)}
    for index, line in unquoted.items():
        if _CERTAIN_TAIL.fullmatch(line) or _starts_fields(lines, index):
            return index
        header_start = _start_of_header(lines, index, is_above_quote=False)
        if header_start is not None:
            return header_start
        if index in ends_of_copies:
            return _end_of_opening(lines, index)
        if ends_of_copies and (_RULE.fullmatch(line) or _TITLED_RULE.fullmatch(line)):
            return index
    return len(lines)


def _starts_fields(lines: list[str], index: int) -> bool:
    """Says whether a block such as "From:", "Sent:", "To:" starts here, or just below this rule, in any language."""
    if not _FIELD.match(lines[index]) and not lines[index].startswith("--"):
        return False
    block = [line.strip(_INVISIBLE)[:_LONGEST_HEADER] for line in lines[index : index + 2 * _FEWEST_FIELDS + 2]]
    if _TITLED_RULE.fullmatch(block[0]):
        block = block[1:]
    fields = [line for line in block if line][:_FEWEST_FIELDS]
    if len(fields) < _FEWEST_FIELDS or not all(_FIELD.match(line) for line in fields):
        return False
    sender = fields[0]
    return bool(_ADDRESS.search(sender)) or "[bot]" in sender or sender.startswith("From:")


def _end_of_opening(lines: list[str], end_of_copy: int) -> int:
    """Guesses where a copied post starts when nothing sets it off: after the first paragraph and what continues it."""
    has_text = False
    for index in range(end_of_copy):
        line = lines[index].strip()
        starts_paragraph = has_text and line and not lines[index - 1].strip()
        if starts_paragraph and not _CONTINUATION.match(line):
            return index
        has_text = has_text or bool(line)
    return end_of_copy


def _lines_below_marker(tail: list[str]) -> list[str]:
    """Returns what was written below a copied post, by someone who answers at the bottom."""
    markers = [index for index, line in enumerate(tail) if POST_MARKER.search(line)]
    if not markers:
        return []
    below = tail[markers[-1] + 1 :]
    return below[: _start_of_tail(below)]
