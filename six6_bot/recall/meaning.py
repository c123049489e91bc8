"""Tells how close two texts are in meaning, with a small embedding model on this machine: the extra `meaning`."""

import logging
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from six6_bot.protocol.errors import Notice, how_to_install
from six6_bot.protocol.settings import Models
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

Vector: TypeAlias = "NDArray[float32]"

_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_NAME_ON_THE_HUB = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MOST_TOKENS = 256
_LONGEST_CAUSE = 160
_LEAST_SHARE_KNOWN = 0.4
_WORD = re.compile(r"[^\W\d_]+")
_REMEDY = (
    f"Let it reach huggingface.co once, or set `models.meaning` to a folder with {' and '.join(_FILES)}, or to `off`."
)


class Meaning:
    """The embedding model. Nothing is imported, fetched or loaded until somebody asks whether it is available."""

    def __init__(self, models: Models, root: Path) -> None:
        """A folder that the settings name counts from `root`."""
        self.name = models.meaning
        self.notices: list[Notice] = []
        """Why the model could not be had. Without the extra that is news only to somebody who chose a model."""
        self._was_chosen = "meaning" in models.model_fields_set
        self._root = root

    @property
    def is_available(self) -> bool:
        """Whether texts can be compared. If not, the words alone must do."""
        return self._embed is not None

    def vector(self, text: str) -> Vector:
        """Returns the text's vector. The product of two is near 0 for unrelated texts, and 1 for the same one.

        Text that is not English gets zeros, since to the model any two texts in a foreign language are alike.
        """
        assert self._embed is not None
        return self._embed(text)

    @cached_property
    def _embed(self) -> Callable[[str], Vector] | None:
        if not self.name:
            return None
        try:
            return _load(self.name, self._root)
        except ImportError:
            if self._was_chosen:
                self._warn("it needs the extra `meaning`", how_to_install("meaning"))
        except Exception as error:  # The three libraries share no base class, and no failure may stop a search.
            cause = shorten(one_line(str(error)), _LONGEST_CAUSE)
            self._warn(f"the model {self.name} could not be loaded ({cause})", _REMEDY)
        return None

    def _warn(self, cause: str, remedy: str) -> None:
        self.notices.append(Notice("meaning", "warn", f"Only words were compared, and not meaning: {cause}", remedy))


def _load(name: str, root: Path) -> Callable[[str], Vector]:
    """Returns the function that embeds a text."""
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer_file, model_file = (_path_of(name, root, file) for file in _FILES)
    tokenizer = Tokenizer.from_file(tokenizer_file).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # On texts this short, more threads only spin.
    session = onnxruntime.InferenceSession(model_file, options, providers=["CPUExecutionProvider"])

    def token_ids(text: str, *, is_whole_text: bool) -> list[int]:
        options = {"padding": None, "truncation": Truncation(_MOST_TOKENS), "add_special_tokens": is_whole_text}
        return list(tokenizer.encode(text.encode(errors="replace").decode(), **options).ids)

    def is_english(text: str) -> bool:
        """Says whether enough of the letters are in words that the model knows whole."""
        words = _WORD.findall(text)[:_MOST_TOKENS]
        known = [word for word in words if word.isascii() and len(token_ids(word, is_whole_text=False)) == 1]
        return sum(map(len, known)) > _LEAST_SHARE_KNOWN * sum(map(len, words))

    @lru_cache  # Each note is compared with each seed.
    def embed(text: str) -> Vector:
        # One at a time, since a quantised model's result depends on what else is in its batch.
        ids = np.array([token_ids(text, is_whole_text=True)], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        by_token = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0][0]
        mean = np.asarray(by_token.mean(axis=0), np.float32)
        return mean / np.linalg.norm(mean) if is_english(text) else np.zeros_like(mean)

    embed("")  # A model of another kind fails here, and not in the middle of a search.
    return embed


def _path_of(name: str, root: Path, file: str) -> str:
    """Returns where one of the model's files is. It asks Hugging Face only for what is not on this machine."""
    folder = root / Path(name).expanduser()
    if folder.is_dir() or not _NAME_ON_THE_HUB.fullmatch(name):
        return str((folder / file).resolve(strict=True))
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    cached = try_to_load_from_cache(name, file)
    return cached if isinstance(cached, str) else hf_hub_download(name, file)
