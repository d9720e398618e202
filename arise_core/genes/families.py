"""Gene families, whose members often change together for reasons that have nothing to do with a pathway."""

from collections import Counter
from collections.abc import Iterable

from arise_core.genes.names import look_up

_FEWEST_GENES = 3


def main_family(symbols: Iterable[str], *, share: float = 0.5) -> tuple[str, list[str]] | None:
    """The family that holds at least `share` of these genes, such as "histone", and its genes among them.

    The name is singular, to stand before "genes" or "family".
    """
    genes = list(dict.fromkeys(symbols))
    families = look_up(genes, "family")
    sizes = Counter(filter(None, families))
    family = min(sizes, key=lambda name: (-sizes[name], name), default="")
    if sizes[family] < max(_FEWEST_GENES, share * len(genes)):
        return None
    return family, [gene for gene, its in zip(genes, families, strict=True) if its == family]
