"""Turns a file's bytes into text and back. It reads UTF-8 and UTF-16, and writes UTF-8."""

import json
from contextlib import suppress

from six6_bot.protocol.errors import Six6Error


class NotUnicode(Six6Error):
    """A file is neither UTF-8 nor UTF-16. No other encoding is guessed, since a wrong guess turns "£5" into "Ł5"."""

    cause = "this is not UTF-8"

    def __init__(self, file: object, line: int) -> None:
        super().__init__(f"{file}:{line}: {self.cause}", "Save the file as UTF-8.")
        self.file = str(file)
        self.line = line


def decode_as_saved(data: bytes, name: object = "", errors: str = "strict") -> str:
    """Returns the text of a UTF-8 or UTF-16 file, or raises NotUnicode with its `name`. `errors` is as in `str`."""
    try:
        return str(data, json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        raise NotUnicode(name, line=error.object.count(b"\n", 0, error.start) + 1) from None


def decode(data: bytes, name: object = "", errors: str = "strict") -> str:
    """Returns what `decode_as_saved` does, with LF line ends."""
    text = decode_as_saved(data, name, errors)
    line_end = "\r\n" if "\n" in text else "\r"
    return text.replace(line_end, "\n")


def encode(text: str) -> bytes:
    """Returns UTF-8. Half of a surrogate pair, which JSON can hold and UTF-8 cannot, becomes a question mark."""
    return text.encode(errors="replace")


def as_utf8(data: bytes) -> bytes:
    """Returns a file as the bot writes it, for work on single lines. One that is not Unicode stays as it is."""
    if json.detect_encoding(data) != "utf-8" or b"\r" in data:
        with suppress(NotUnicode):
            return encode(decode(data))
    return data
