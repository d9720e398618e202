"""Turn an identifier such as `KEGG_MRNA_SURVEILLANCE` into a name that a person would write."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from arise_core.paths import ASSETS

SPELLINGS_FILE = "spellings.json.gz"
_LONGEST_PHRASE = 4
_LONGEST_ACRONYM = 4
# These hang on the word before ("p53-mediated"), unless a preposition follows ("mediated by").
_SUFFIXES = [
    "activated", "associated", "containing", "controlled", "coupled", "dependent", "derived", "independent",
    "induced", "like", "mediated", "regulated", "related", "releasing", "stimulated", "stimulating",
    "targeted", "triggered",
]  # fmt: skip
_JOINING_WORDS = {"a", "and", "by", "for", "from", "in", "of", "on", "or", "the", "to", "via", "with"}
_CHROMOSOME_BAND = re.compile(r"\d{1,2}([PQ]\d+)+")
_ACCESSION = re.compile(r"WP\d+")


@cache
def embedded_spellings() -> dict[str, str]:
    """How words and hyphenated phrases are written, keyed by their form in identifiers."""
    return json.loads(gzip.decompress((ASSETS / "libraries" / SPELLINGS_FILE).read_bytes()))


def readable_name(identifier: str, spellings: Mapping[str, str]) -> str:
    """Only an identifier in capitals is respelled: any other casing is its author's own."""
    if identifier != identifier.upper() or " " in identifier:
        return " ".join(identifier.replace("_", " ").split()) or identifier
    tokens = [token for token in identifier.split("_") if token]
    words: list[str] = []
    while tokens:
        length = next(
            (n for n in range(min(_LONGEST_PHRASE, len(tokens)), 1, -1) if "_".join(tokens[:n]) in spellings),
            1,
        )
        word, tokens = _spell("_".join(tokens[:length]), spellings), tokens[length:]
        if word in _SUFFIXES and _takes_suffix(words, tokens):
            words[-1] += f"-{word}"
        else:
            words.append(word)
    return sentence_case(" ".join(words)) or identifier


def sentence_case(name: str) -> str:
    """Capitalise an ordinary first word, but not "mRNA", "p53" or "c-Jun"."""
    return name[0].upper() + name[1:] if re.match(r"([a-z]{2,}|a(?= ))(?![A-Za-z0-9])", name) else name


def distinct_names(names: Sequence[str], identifiers: Sequence[str]) -> list[str]:
    """Sets that share a name each get their identifier, since an oracle answers by name."""
    counts = Counter(name.casefold() for name in names)
    return [
        name if counts[name.casefold()] == 1 else f"{name} ({identifier})"
        for name, identifier in zip(names, identifiers, strict=True)
    ]


def _spell(token: str, spellings: Mapping[str, str]) -> str:
    if token in spellings:
        return spellings[token]
    if _ACCESSION.fullmatch(token):
        return f"({token})"
    if _CHROMOSOME_BAND.fullmatch(token):
        return token.lower()
    # WikiPathways identifiers lose their hyphens: HMGB1MEDIATED.
    for suffix in sorted(_SUFFIXES, key=len, reverse=True):
        stem = token.removesuffix(suffix.upper())
        if stem != token and len(stem) > 2:
            return f"{_spell(stem, spellings)}-{suffix}"
    return token.lower() if token.isalpha() and len(token) > _LONGEST_ACRONYM else token


def _takes_suffix(before: Sequence[str], after: Sequence[str]) -> bool:
    if not before or not after:
        return False
    return before[-1] not in _JOINING_WORDS and after[0].lower() not in _JOINING_WORDS
