"""Find the offered pathway that a model meant, without ever guessing between two."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from arise_core.oracles.protocol import Pathway

_GREEK = str.maketrans({"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "κ": " kappa "})
_SOURCE_PREFIX = re.compile(r"^\W*(?:\d+[.)] )?(?:(?:hallmark|reactome|wp|gobp|kegg)[_: ]+)?")
_FILLER = {"the", "of", "by", "via", "and", "pathway", "signaling", "gene", "set", "hallmark"}
_SAME_WORD = {"dn": "down"}
_KAPPA_B = re.compile(r"kappa\W*b\b")
_SPELLING = [(r"[ao]e", "e"), (r"our$", "or"), (r"is(?=ation|ed$)", "iz"), (r"(.)\1", r"\1"), (r"s$", "")]
_SHORTEST_RESPELLED = 5
_SHORTEST_MISTYPED = 8


def match_pathway(written: str, choices: Sequence[Pathway]) -> str | None:
    """The id of the one choice that fits, by the strictest rule under which any does."""
    for fits in _RULES:
        found = {choice.id for choice in choices if fits(written, choice.name)}
        found = found or {choice.id for choice in choices if fits(written, choice.id)}
        if found:
            return found.pop() if len(found) == 1 else None
    return None


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    text = _SOURCE_PREFIX.sub("", unicodedata.normalize("NFKC", text).casefold().translate(_GREEK))
    text = _KAPPA_B.sub("kb", text)
    # A final plus sign tells "CD4+" from "CD4-".
    return tuple(_SAME_WORD.get(word, word) for word in re.findall(r"[^\W_]+\+?", text))


@lru_cache(maxsize=4096)
def _key_words(text: str) -> tuple[str, ...]:
    """Without filler, plurals and British spellings. Order counts only where it gives a direction."""
    words = [word for word in map(_respelled, _words(text)) if word not in _FILLER]
    return tuple(words if "to" in words else sorted(words))


def _respelled(word: str) -> str:
    if word.isalpha() and len(word) >= _SHORTEST_RESPELLED:
        for pattern, replacement in _SPELLING:
            word = re.sub(pattern, replacement, word)
    return word


def _same_letters(written: str, name: str) -> bool:
    return "".join(_words(written)) == "".join(_words(name)) != ""


def _same_key_words(written: str, name: str) -> bool:
    return _key_words(written) == _key_words(name) != ()


def _one_slip(written: str, name: str) -> bool:
    """One letter lost or added inside one long word. A changed letter is no slip: sulfate, sulfite."""
    if len(_words(written)) != len(_words(name)):
        return False
    differing = [pair for pair in zip(_words(written), _words(name), strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    if len(long) < _SHORTEST_MISTYPED or not long.isalpha():
        return False
    return any(long[:place] + long[place + 1 :] == short for place in range(1, len(long)))


def _library_left_out(written: str, name: str) -> bool:
    """Where libraries share a name, it is offered as "Apoptosis (Reactome)"."""
    return name.endswith(")") and _same_letters(written, name.rpartition(" (")[0])


_RULES: list[Callable[[str, str], bool]] = [
    str.__eq__,
    _same_letters,
    _same_key_words,
    _one_slip,
    _library_left_out,
]
