"""From the objects of a reply to themes, whichever way the reply came."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from arise_core.inputs.options import counted
from arise_core.oracles.proposals import ProposedTheme, ThemeRequest
from arise_core.oracles.themes.prompts import LONGEST_EXPLANATION, LONGEST_NAME, THEME_GENES

_LONGEST_GENE = 50
_GENE = re.compile(r"""[^,;\s"'“”‘’„«»`*\[\]{}|\\]+""")
_DASHES = str.maketrans("\u2010\u2011\u2013\u2212", "----")


class Suggested(NamedTuple):
    """Themes with no genes listed for them yet."""

    themes: tuple[ProposedTheme, ...]
    # The species and its kind of id, in the model's words. None for human symbols.
    identifiers: str | None
    faults: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(theme.name for theme in self.themes))


def read_themes(
    entries: Iterable[object], identifiers: object, request: ThemeRequest, most: int
) -> Suggested:
    themes: dict[tuple[str, str | None], ProposedTheme] = {}
    nameless = 0
    for entry in entries:
        if theme := _theme(entry, request):
            themes.setdefault((theme.name.casefold(), theme.side), theme)
        else:
            nameless += 1
    faults = [f"{counted(nameless, 'theme')} in the reply had no name that could be read."] * bool(nameless)
    if len(themes) > most:
        faults.append(f"The reply had {len(themes)} themes, and only its first {most} were kept.")
    naming = None if request.human_symbols else one_line(identifiers, LONGEST_NAME)
    return Suggested(tuple(themes.values())[:most], naming, tuple(faults))


def read_genes(written: object) -> tuple[str, ...]:
    """From an array, or from one string with spaces or commas. Each gene counts once."""
    genes: dict[str, str] = {}
    for item in written if isinstance(written, list) else [written]:
        text = item.get("symbol", item.get("gene")) if isinstance(item, dict) else item
        for found in _GENE.findall(text) if isinstance(text, str) else ():
            # Brackets around a whole word hold an alias. Inside one they are part of it: l(2)gl.
            gene = re.sub(r"^\((.+)\)$", r"\1", found.rstrip(".").translate(_DASHES))
            if len(gene) <= _LONGEST_GENE and gene.isprintable() and any(map(str.isalnum, gene)):
                genes.setdefault(gene.casefold(), gene)
    return tuple(genes.values())[:THEME_GENES]


def one_line(text: object, longest: int) -> str:
    words = "".join(filter(str.isprintable, " ".join(text.split()))) if isinstance(text, str) else ""
    return words if len(words) <= longest else words[: longest - 1].rstrip() + "…"


def _theme(entry: object, request: ThemeRequest) -> ProposedTheme | None:
    if not isinstance(entry, Mapping):
        return None
    name = one_line(entry.get("name"), LONGEST_NAME)
    if not any(map(str.isalnum, name)):
        return None
    shown = {gene.casefold(): gene for genes in request.shown.values() for gene in genes}
    cited = [shown[gene.casefold()] for gene in read_genes(entry.get("genes")) if gene.casefold() in shown]
    return ProposedTheme(
        name=name,
        side=_side(one_line(entry.get("side"), LONGEST_NAME).casefold(), cited, request),
        reasoning=one_line(entry.get("explanation"), LONGEST_EXPLANATION),
        supporting=tuple(cited),
    )


def _side(written: str, cited: list[str], request: ThemeRequest) -> Any:
    """The side that was named, or else the one that holds all the cited genes."""
    named = [side for side in request.shown if side in written]
    holding = [side for side, genes in request.shown.items() if set(cited) <= set(genes)]
    return next((sides[0] for sides in (named, holding) if len(sides) == 1), None)
