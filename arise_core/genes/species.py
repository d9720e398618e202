"""Which species a set of ids comes from."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from arise_core.genes.identifiers import Match, gene_index, protein_coding

_ENSEMBL_GENE = re.compile(r"ENS([A-Z]{3})?G\d{11}", re.IGNORECASE)
_ENSEMBL_SPECIES = {
    "": "human",
    "MUS": "mouse",
    "RNO": "rat",
    "DAR": "zebrafish",
    "GAL": "chicken",
    "SSC": "pig",
    "BTA": "cattle",
    "CAF": "dog",
    "MMU": "macaque",
    "MFA": "macaque",
    "OAR": "sheep",
    "ECA": "horse",
    "OCU": "rabbit",
    "PTR": "chimpanzee",
    "XET": "frog (Xenopus)",
}
# A species, the look of its ids, and the share of ids that must have that look.
_TELLTALES = [
    (species, re.compile(pattern), share)
    for species, pattern, share in [
        ("fly (Drosophila)", r"(?i:FB(?:gn|tr))\d{7}|C[GR]\d{4,5}|dme-.+", 0.08),
        ("worm (C. elegans)", r"WBGene\d{8}|cel-.+|(?!mir|let)[a-z]{3,4}-\d{1,3}(?:\.\d)?", 0.3),
        ("yeast", r"Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|SP[ABC][CP]\w+\.\d+c?", 0.05),
        ("Arabidopsis", r"(?i:AT[1-5CM]G)\d{5}(?:\.\d+)?", 0.08),
        ("a plant", r"(?:LOC_)?Os\d\dg\d+|Zm\d{5}\w+|GRMZM\w+|Solyc\w+.*|Glyma.+|TraesCS.+", 0.08),
        ("zebrafish", r"(?:si|zgc|wu|im):.+|ZDB-GENE.+|dre-.+", 0.02),
        ("frog (Xenopus)", r"[a-z][\w.-]+\.[LS]", 0.2),
        ("a bacterium", r"[a-z]{3}[A-Z]\d?|b\d{4}|Rv\d{4}c?", 0.6),
    ]
]
BACTERIAL = re.compile(r"[a-z]{3}[A-Z]\d?(?:;.*)?")
_RODENT_ONLY = re.compile(r"\w+RIK|GM\d{3,}|ZFP\d+|TRP53\w*|H2-[A-Z]\w*|OLFR\d+|RGD\d+|RT1-\w+|[A-Z]{2}\d{6}")
_CAPITALISED = re.compile(r"(?:[A-Z][a-z]|[A-Z]\d+-?[A-Za-z]?[a-z]|mt-[A-Z]|\d+[A-Z]\d+Rik).*")


def ensembl_species(ids: Sequence[str]) -> Counter[str]:
    """How many of the ids are Ensembl genes of each species."""
    codes = [(found[1] or "").upper() for name in ids if (found := _ENSEMBL_GENE.search(name))]
    return Counter(_ENSEMBL_SPECIES.get(code, f"the species with Ensembl ids ENS{code}G") for code in codes)


def unsupported_species(ids: Sequence[str]) -> str | None:
    """The name of the species, if the ids clearly belong to one that has no bundled table."""
    for species, count in ensembl_species(ids).most_common(1):
        if count >= 0.3 * len(ids):
            return None if species in ("human", "mouse", "rat") else species
    index = gene_index("human")
    unsure = [name for name, match in zip(ids, index.map(ids).matches, strict=True) if match > Match.ENTREZ]
    for species, pattern, share in _TELLTALES:
        if sum(1 for name in unsure if pattern.fullmatch(name)) >= max(2, share * len(ids)):
            return species
    # Zebrafish symbols are human ones in lower case, with "a" or "b" added for its duplicated genes.
    stems = [name[:-1] for name in unsure if name.islower() and name[-1] in "ab"]
    if (index.map(stems).matches == Match.SYMBOL).sum() >= max(3, 0.1 * len(ids)):
        return "zebrafish"
    # Fly symbols start in either case, and many are aliases of unrelated human genes.
    lower = sum(name[:1].islower() and not BACTERIAL.fullmatch(name) for name in ids if name[:3] != "mt-")
    capitalised = sum(1 for name in ids if _CAPITALISED.fullmatch(name))
    is_short = np.median([len(name) for name in ids] or [0]) <= 5
    if is_short and min(lower, capitalised) >= max(3, 0.2 * len(ids)) and 0.5 < len(unsure) / len(ids) < 0.95:
        return "fly (Drosophila)"
    return None


def likeliest_species(ids: Sequence[str]) -> str:
    """Human, mouse or rat. The ortholog tables are loaded only when something points to a rodent."""
    for species, count in ensembl_species(ids).most_common():
        if count >= 0.3 * len(ids) and species in ("human", "mouse", "rat"):
            return species
    human = gene_index("human").map(ids)
    capitalised = sum(1 for name in ids if _CAPITALISED.fullmatch(name)) > 0.5 * len(ids)
    unknown = [name.upper() for name, found in zip(ids, human.found, strict=True) if not found]
    hints = sum(1 for name in unknown if _RODENT_ONLY.fullmatch(name) or name.startswith(("MGI:", "RGD:")))
    numbers = sum(name[:1].isdigit() for name in unknown)
    if not capitalised and hints <= 0.005 * len(ids) and numbers <= 0.3 * len(ids):
        return "human"

    mouse, rat = gene_index("mouse").map(ids), gene_index("rat").map(ids)
    # A symbol borrowed from the human gene fits either rodent, so only their own ids tell them apart.
    in_mouse, in_rat = mouse.matches <= Match.ENTREZ, rat.matches <= Match.ENTREZ
    species, rodent = ("rat", rat) if in_rat.sum() > in_mouse.sum() else ("mouse", mouse)
    only_rodent = (rodent.found & (human.matches > Match.PREVIOUS)).sum()
    human_alone = (human.matches <= Match.ENTREZ) & ~mouse.found & ~rat.found
    only_human = len(set(human.genes[human_alone]).intersection(protein_coding()))
    if capitalised:
        return "human" if only_human >= max(3, 3 * only_rodent, 0.02 * len(ids)) else species
    return species if only_rodent > 2 * only_human + 1 else "human"


def bacterial_rows(ids: Sequence[str]) -> np.ndarray | None:
    """In a mixture with bacterial genes, which rows are theirs. Upper-cased, some pass for human genes."""
    sample = [name for name in ids[:: max(1, len(ids) // 1000)] if name]
    if sum(1 for name in sample if BACTERIAL.fullmatch(name)) < max(5, 0.05 * len(sample)):
        return None
    return np.array([name[:1].islower() and not name.startswith("mt-") for name in ids])
