"""Fetches a calendar or a feed from the file or address that the owner gave."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from six6_bot.protocol.addresses import may_follow, origin_of
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Download, Web
from six6_bot.protocol.settings import Source
from six6_bot.text.redact import register_secret

_MOST_MEGABYTES = 10
_MOST_BYTES = _MOST_MEGABYTES * 1_000_000
_MOST_SECONDS = 20


@dataclass(frozen=True)
class SourceFetcher:
    """Fetches the sources in the settings, within limits of size and time."""

    web: Web
    folder: Path
    """Where a relative path starts."""
    variables: Mapping[str, str]
    """The environment, which holds the addresses that are secrets."""

    def fetch(self, source: Source, seconds: float) -> Download:
        """Returns the whole of a source, or raises an error that says why it cannot."""
        location = self._location(source)
        is_address = "://" in location
        download = self._download(location, seconds) if is_address else self._read_file(location)
        if not download.whole:
            raise Six6Error(f"It is larger than {_MOST_MEGABYTES} MB, or came too slowly")
        return download

    def _location(self, source: Source) -> str:
        """Returns the source's path or address. One from the environment is masked in all output from now on."""
        if not source.source_env:
            return source.source
        location = self.variables.get(source.source_env, "").strip()
        if not location:
            raise Six6Error(
                f"{source.source_env} is not set", "Keep the address in a secret, and pass it by that name."
            )
        register_secret(location)
        return location

    def _download(self, address: str, seconds: float) -> Download:
        url = address.replace("webcal://", "https://", 1)
        if origin_of(url) is None:
            raise Six6Error("Its address is not plain http or https", "Write it with no user name, password or space.")
        return self.web.get(url, lambda redirect: may_follow(redirect, url), _MOST_BYTES, min(seconds, _MOST_SECONDS))

    def _read_file(self, path: str) -> Download:
        try:
            with (self.folder / Path(path).expanduser()).open("rb") as file:
                body = file.read(_MOST_BYTES + 1)
        except OSError as error:
            remedy = "A path starts at the checkout's top."
            raise Six6Error(f"Its file cannot be read ({error.strerror})", remedy) from None
        return Download(url="", media_type="", body=body, whole=len(body) <= _MOST_BYTES)
