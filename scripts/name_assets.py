"""Write each human gene's full name, and the family that its name and symbol put it in."""

import re
from pathlib import Path

import pandas as pd

from arise_core.genes.names import NAMES_FILE

# Words that tell the members of a family apart. A name's stem is what comes before the first of them.
_MEMBER_WORD = re.compile(
    r".*\d.*|[A-Z][a-z]?|[IVX]+[A-Z]?|alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|omega|pi"
    r"|(?:sub|super)?family|member|type|class|subunit|core|group|like|heavy|light|pseudogene|\(.*"
)
_NO_FAMILY = re.compile(
    r"^$|^chromosome|RNA$|^transmembrane protein$|coiled-coil|repeat|rich|antisense|transcript$|readthrough"
    r"|^family with|^small$|^transmembrane$|^transcription factor$|^testis expressed$"
)
# Stems that stop in the middle of a name.
_COMPLETED = {
    "adhesion": "adhesion G protein-coupled receptor",
    "high mobility": "high mobility group",
    "oxidoreductase": "NADH:ubiquinone oxidoreductase",
    "taste": "taste receptor",
}
_SMALLEST_FAMILY = 5
# The share of a family whose symbols must begin alike.
_ALIKE = 0.8


def build(reference: Path, assets: Path) -> None:
    genes = pd.read_csv(reference / "genes.tsv.gz", sep="\t", dtype=str, keep_default_na=False)
    table = pd.DataFrame({"gene": genes["symbol"], "name": genes["name"], "family": _families(genes)})
    path = assets / "genes" / NAMES_FILE
    table.to_parquet(path, index=False, compression="zstd", compression_level=19, use_dictionary=["family"])


def _families(genes: pd.DataFrame) -> pd.Series:
    """Genes are a family when their names share a stem, or its end, and their symbols begin alike.

    So "clustered histone" and "linker histone" are one family, but not everything that ends in "kinase".
    """
    stems = genes["name"].map(_stem)
    working = ~genes["gene_type"].str.contains("pseudogene")
    families = pd.Series("", index=genes.index)
    for candidates in (stems, stems.str.rpartition(" ")[2]):
        starts = genes["symbol"].str[0][working].groupby(candidates[working])
        alike = starts.agg(lambda start: start.value_counts(normalize=True).max() >= _ALIKE)
        kept = alike & (starts.size() >= _SMALLEST_FAMILY)
        if candidates is not stems:
            # The last word must be a name in its own right, as in "H3.3 histone A".
            kept &= kept.index.isin(stems)
        families = families.mask(candidates.isin(kept.index[kept]), candidates)
    return families.mask(stems.str.contains(_NO_FAMILY), "").replace(_COMPLETED)


def _stem(name: str) -> str:
    if name.startswith("mitochondrially encoded"):
        return "mitochondrially encoded"
    words = name.partition(", ")[0].split()
    # A leading symbol, as in "H2A clustered histone 4", is the member's and not the family's.
    if len(words) > 1 and re.search(r"\d", words[0]) and "histone" in words:
        words = words[1:]
    end = next((n for n, word in enumerate(words) if n and _MEMBER_WORD.fullmatch(word)), len(words))
    return " ".join(words[:end])
