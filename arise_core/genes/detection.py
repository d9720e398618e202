"""Which species a set of ids comes from. A species' table is loaded only when something points to it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arise_core.genes.identifiers import USUAL_MISS, Mapped, Match, gene_index, protein_coding
from arise_core.genes.registry import HUMAN, SPECIES

_STABLE_ID = re.compile(
    "|".join(f"(?P<{key}>{species.gene_id})" for key, species in SPECIES.items())
    + r"|ENS(?P<unsupported>[A-Z]{3})G\d{11}"
)
_NUMBERED = re.compile(r"\d{3}[\dWCwc]")
_UNSUPPORTED_ENSEMBL = {
    "MFA": "crab-eating macaque",
    "OAR": "sheep",
    "ECA": "horse",
    "OCU": "rabbit",
    "PTR": "chimpanzee",
    "XET": "frog (Xenopus)",
}
# A species, the look of its ids, and the share of ids that must have that look.
_UNSUPPORTED_TELLTALES = [
    ("fission yeast", r"SP[ABC][CP]\w+\.\d+c?", 0.05),
    ("Arabidopsis", r"(?i:AT[1-5CM]G)\d{5}(?:\.\d+)?", 0.08),
    ("a plant", r"(?:LOC_)?Os\d\dg\d+|Zm\d{5}\w+|GRMZM\w+|Solyc\w+.*|Glyma.+|TraesCS.+", 0.08),
    ("frog (Xenopus)", r"[a-z][\w.-]+\.[LS]", 0.2),
    ("a bacterium", r"[a-z]{3}[A-Z]\d?|b\d{4}|Rv\d{4}c?", 0.6),
]
_TELLTALES = [(key, *species.telltale) for key, species in SPECIES.items() if species.telltale]
_RODENTS = [key for key, species in SPECIES.items() if species.is_rodent]
_LIVESTOCK = [key for key, species in SPECIES.items() if species.symbols == "human" and key != HUMAN]
# C5H12orf4 is the gene on their chromosome 5 that is C12orf4 in human.
_LIVESTOCK_ONLY = "^(?:{})$".format(
    "|".join([r"C\w{1,2}H\w{1,2}(?i:orf)\d+", *(look for key, look, _ in _TELLTALES if key in _LIVESTOCK)])
)
_BACTERIAL = re.compile(r"[a-z]{3}[A-Z]\d?(?:;.*)?")
_RODENT_ONLY = re.compile(r"\w+RIK|GM\d{3,}|ZFP\d+|TRP53\w*|H2-[A-Z]\w*|OLFR\d+|RGD\d+|RT1-\w+|[A-Z]{2}\d{6}")
_CAPITALISED = re.compile(r"(?:[A-Z][a-z]|[A-Z]\d+-?[A-Za-z]?[a-z]|mt-[A-Z]|\d+[A-Z]\d+Rik).*")
_PROTEIN_SUFFIX = re.compile(rf"_({'|'.join(SPECIES).upper()})$", re.MULTILINE)
_UNNAMED = re.compile(rf"{USUAL_MISS.pattern}|CT[A-D]-.+|MSTRG.+|XLOC.+")


def stable_id_species(ids: Sequence[str]) -> Counter[str]:
    """How many of the ids are stable gene ids, such as Ensembl's, of each species, supported or not."""
    found = filter(None, (_STABLE_ID.search(name.upper()) for name in filter(_NUMBERED.search, ids)))
    return Counter(
        _UNSUPPORTED_ENSEMBL.get(code, f"the species with Ensembl ids ENS{code}G")
        if (code := match["unsupported"])
        else str(match.lastgroup)
        for match in found
    )


def unsupported_species(ids: Sequence[str]) -> str | None:
    """The name of the species, if the ids clearly belong to one that has no bundled table."""
    for species, count in stable_id_species(ids).most_common(1):
        if count >= 0.3 * len(ids):
            return None if species in SPECIES else species
    return _given_away(ids, gene_index(HUMAN).map(ids), _UNSUPPORTED_TELLTALES)


def _given_away(ids: Sequence[str], human: Mapped, telltales: Sequence[tuple[str, str, float]]) -> str | None:
    unsure = "\n".join(ids[row] for row in np.flatnonzero(human.matches > Match.ENTREZ).tolist())
    for species, pattern, share in telltales:
        if len(re.findall(rf"(?m)^(?:{pattern})$", unsure)) >= max(2, share * len(ids)):
            return species
    return None


def apparent_species(ids: Sequence[str]) -> str:
    """The species that the look of the ids points to. Cheap, so it can be asked of every column."""
    stable = stable_id_species(ids) + Counter(map(str.lower, _PROTEIN_SUFFIX.findall("\n".join(ids))))
    # A table of symbols falls back on stable ids for its unnamed genes, so a few of them are proof enough.
    for species, count in stable.most_common():
        if species in SPECIES and count >= min(0.3 * len(ids), max(3, 0.5 * stable.total(), 0.01 * len(ids))):
            return species
    human = gene_index(HUMAN).map(ids)
    return _given_away(ids, human, _TELLTALES) or _human_or_rodent(ids, human)


def likeliest_species(ids: Sequence[str], apparent: str | None = None) -> str:
    """The apparent species, or another whose own names fit the ids clearly better."""
    species = apparent or apparent_species(ids)
    mapped = gene_index(species).map(ids)
    rivals = _rivals(ids, mapped)
    if not rivals or stable_id_species(ids)[species] > 0.3 * len(ids):
        return species
    best, count = next(iter(species_by_fit(ids, rivals).items()))
    # A vertebrate's table may still have a symbol that is outdated in human, which then proves nothing.
    surest = {"own": Match.ENTREZ, "in step": Match.PREVIOUS, "human": Match.ALIAS}[SPECIES[best].symbols]
    own = int((mapped.matches <= surest).sum())
    is_clear = count >= max(2, 0.2 * len(ids)) and count - own >= max(2, 0.1 * len(ids))
    # Zebrafish symbols are the human ones in lower case, so there a single name of its own decides.
    is_in_its_case = (
        SPECIES[best].symbols == "in step" and SPECIES[best].is_distant and "".join(ids).islower()
    )
    return best if is_clear or (is_in_its_case and count > max(own, 0.7 * len(ids))) else species


def livestock_species(cells: pa.Array, human: Mapped) -> str | None:
    """Among symbols that look human, the few that only a pig, cow, chicken, dog or macaque has."""
    unknown = cells.filter(~human.found).unique()
    if len(unknown.filter(pc.match_substring_regex(unknown, _LIVESTOCK_ONLY))) < 2:
        return None
    ids = unknown[:5000].to_pylist()
    fits = {key: gene_index(key).map(ids).is_direct.sum() for key in _LIVESTOCK}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= 2 else None


def species_by_fit(ids: Sequence[str], among: Iterable[str] = SPECIES) -> dict[str, int]:
    """How many of the ids each species has as its own names, best first. Loads their tables."""
    fits = {key: int(gene_index(key).map(ids).is_direct.sum()) for key in among}
    return dict(sorted(fits.items(), key=lambda fit: -fit[1]))


def _shares(ids: Sequence[str], mapped: Mapped) -> tuple[float, float]:
    """The share of the named genes that were found, and the share of those found by an older name."""
    found = int(mapped.found.sum())
    missed = sum(not _UNNAMED.fullmatch(ids[row]) for row in np.flatnonzero(~mapped.found).tolist())
    by_old_name = int(np.isin(mapped.matches, [Match.ALIAS, Match.PREVIOUS]).sum())
    return found / max(1, found + missed), by_old_name / max(1, found)


def _rivals(ids: Sequence[str], mapped: Mapped) -> list[str]:
    """The species that the ids may fit better."""
    rate, by_old_name = _shares(ids, mapped)
    is_lower_case = 2 * sum(name[:1].islower() for name in ids) > 0.3 * len(ids)
    if rate < 0.7 or by_old_name > 0.2 or (is_lower_case and not mapped.is_direct.all()):
        return list(SPECIES)
    # A short list of conserved genes, such as MCM2 and RAD51, is human but for a few names.
    has_strangers = len(ids) < 200 and rate * (1 - by_old_name) <= 0.9
    return [key for key, species in SPECIES.items() if has_strangers and species.symbols == "own"]


def maps_poorly(ids: Sequence[str], species: str, mapped: Mapped) -> bool:
    """Whether the ids may be another species', whose symbols match now and then, and mostly as aliases."""
    rate, by_old_name = _shares(ids, mapped)
    by_alias = by_old_name > (0.5 if rate >= 0.7 else 0.35) and mapped.found.sum() >= 3
    # Many current symbols prove the species, however many unknown ids stand beside them.
    too_few = rate < 0.5 and (by_old_name > 0.15 or mapped.is_direct.sum() < 40)
    if SPECIES[species].symbols == "own":
        # Many of its genes have no ortholog and so are unknown, but then the look of the ids must prove it.
        by_alias, too_few = False, rate < 0.4 and apparent_species(ids) != species
    return (by_alias or too_few) and stable_id_species(ids)[species] <= 0.3 * len(ids)


def _human_or_rodent(ids: Sequence[str], human: Mapped) -> str:
    is_capitalised = np.array([bool(_CAPITALISED.fullmatch(name)) for name in ids], dtype=bool)
    # Clone names are in capitals in any species, and may outnumber the symbols.
    capitalised = any(2 * part.sum() > part.size for part in (is_capitalised, is_capitalised[human.found]))
    unknown = [ids[row].upper() for row in np.flatnonzero(~human.found).tolist()]
    hints = sum(1 for name in unknown if _RODENT_ONLY.fullmatch(name) or name.startswith(("MGI:", "RGD:")))
    numbers = sum(name[:1].isdigit() for name in unknown)
    if not capitalised and hints <= 0.005 * len(ids) and numbers <= 0.3 * len(ids):
        return HUMAN

    rodents = {key: gene_index(key).map(ids) for key in _RODENTS}
    # A symbol borrowed from the human gene fits either rodent, so only their own ids tell them apart.
    # One outdated symbol is no proof: the first and usual rodent has a head start.
    fits = {key: mapped.is_direct.sum() + mapped.found.sum() for key, mapped in rodents.items()}
    species = max(rodents, key=lambda key: fits[key] + (key == _RODENTS[0]))
    only_rodent = (rodents[species].found & (human.matches > Match.PREVIOUS)).sum()
    human_alone = human.is_direct & ~np.any([mapped.found for mapped in rodents.values()], axis=0)
    only_human = len(set(human.genes[human_alone]).intersection(protein_coding()))
    if capitalised:
        return HUMAN if only_human >= max(3, 3 * only_rodent, 0.02 * len(ids)) else species
    return species if only_rodent > 2 * only_human + 1 else HUMAN


def bacterial_rows(cells: pa.Array) -> np.ndarray | None:
    """In a mixture with bacterial genes, which rows are theirs. Upper-cased, some pass for human genes."""
    sample = list(filter(None, cells[:: max(1, len(cells) // 1000)].to_numpy(zero_copy_only=False)))
    if sum(map(bool, map(_BACTERIAL.fullmatch, sample))) < max(5, 0.05 * len(sample)):
        return None
    return np.array([name[:1].islower() and not name.startswith("mt-") for name in cells.to_pylist()])
