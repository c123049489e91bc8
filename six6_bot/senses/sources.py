"""Fetches a calendar or a feed from the file or address that the owner gave."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from six6_bot.protocol.addresses import may_follow, origin_of
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Download, Web
from six6_bot.protocol.settings import Source
from six6_bot.text.redact import keep_secret

_LARGEST = 10_000_000
_SECONDS = 20


@dataclass(frozen=True)
class Sources:
    web: Web
    folder: Path
    variables: Mapping[str, str]

    def fetch(self, source: Source, seconds: float) -> Download:
        place = self.variables.get(source.source_env, "").strip() if source.source_env else source.source
        if not place:
            raise Six6Error(
                f"{source.source_env} is not set", "Keep the address in a secret, and pass it by that name."
            )
        if source.source_env:
            keep_secret(place)
        found = self._download(place, min(seconds, _SECONDS)) if "://" in place else self._read(place)
        if not found.whole:
            raise Six6Error(f"It is larger than {_LARGEST // 1_000_000} MB, or came too slowly")
        return found

    def _download(self, place: str, seconds: float) -> Download:
        url = place.replace("webcal://", "https://", 1)
        if origin_of(url) is None:
            raise Six6Error("Its address is not plain http or https", "Write it with no user name, password or space.")
        return self.web.get(url, lambda hop: may_follow(hop, url), _LARGEST, seconds)

    def _read(self, place: str) -> Download:
        try:
            with (self.folder / Path(place).expanduser()).open("rb") as file:
                body = file.read(_LARGEST + 1)
        except OSError as error:
            raise Six6Error(
                f"Its file cannot be read ({error.strerror})", "A path starts at the checkout's top."
            ) from None
        return Download("", "", body, whole=len(body) <= _LARGEST)
