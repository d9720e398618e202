"""From a gene identifier of a supported species to the current human symbol."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arise_core.genes.excel_dates import symbols_behind_date
from arise_core.genes.registry import HUMAN, SPECIES
from arise_core.paths import ASSETS

# Starts a key that must match in case too.
EXACT = "\t"


class Match(IntEnum):
    """How an id was recognised, surest first. The values are stored in the bundled tables."""

    ENSEMBL = 0
    DATABASE_ID = 1
    UNIPROT = 2
    SYMBOL = 3
    ENTREZ = 4
    PREVIOUS = 5
    ALIAS = 6
    DATE = 7
    AMBIGUOUS = 8
    AMBIGUOUS_DATE = 9
    UNKNOWN = 10


@dataclass(frozen=True, eq=False)
class Mapped:
    """For each id: its gene, its `Match`, and whether a surer row should win over it.

    A gene is its place in `names`, since numbers are much quicker to sort and compare than text.
    """

    codes: np.ndarray
    names: pa.Array
    matches: np.ndarray
    weak: np.ndarray

    @cached_property
    def genes(self) -> np.ndarray:
        """Each id's gene as text, "" for none."""
        return self.genes_of(slice(None))

    def genes_of(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.names.take(self.codes[rows]).to_numpy(zero_copy_only=False)

    @cached_property
    def found(self) -> np.ndarray:
        return self.matches < Match.AMBIGUOUS

    @property
    def is_direct(self) -> np.ndarray:
        """Found by the species' own current symbol or id."""
        return self.matches <= Match.ENTREZ


_ENSEMBL = re.compile(r"ENS[A-Z]*G\d{11}")
# Most ids that are no key are Ensembl ids, clone names or predicted genes. They need no long search.
USUAL_MISS = re.compile(
    r"(ENS[A-Z]*G\d{11})(?:\.\d+)?|LOC(\d+)|A[CLP]\d{6}\.\d+|RP\d+-\w+\.\d+|Gm\d+|\d\w+Rik"
)
_SEVERAL_GENES = re.compile(r"\s*(?:///|[;,])\s*")
_ONE_GENE_PARTS = re.compile(r"\s*(?://|[|()\[\]])\s*")
_WRAPPED = re.compile(
    r"(\d+)(?:[.,]0+|_AT)"  # Entrez as a float, or as a custom array's probe set
    r"|(?:GENE ?ID|ENTREZ|NCBIGENE|HSA|MMU|RNO)[:_] ?(\d+)|LOC(\d+)"
    r"|(?:GENE[-:]|(?:GRCH3\d|HG\d\d|GRCM3\d|MM\d\d)[-_]+)(.+)"
    r"|(.+)(?:-MRNA|__CHR\w+)"  # NanoString, and CEL-Seq pipelines
    rf"|([\w-]+)_(?:{'|'.join(SPECIES).upper()})"  # a UniProt entry name
    r"|.* GN=(\S+).*"  # a UniProt description
    r"|([A-Z]\d[A-Z\d]{3}\d(?:[A-Z][A-Z\d]{2}\d)?)[-.]\d+"  # a UniProt isoform
)
_PAIR = re.compile(r"([^_:/ ]+)[_:/ ]([^_:/ ]+)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")
_NUMBERED_COPY = re.compile(r"([A-Z].+)\.\d{1,2}")
_SITE = re.compile(r"(.+?)[_-]P?[STYK]\d+")
# NCBI's names for the mitochondrial genes. Alone, COX1, COX2 and ND1 may be other genes.
_MITOCHONDRIAL = {name: f"MT-{name}" for name in ("ND4L", "ATP6", "ATP8", *(f"ND{n}" for n in range(1, 7)))}
_MITOCHONDRIAL |= {"COX1": "MT-CO1", "COX2": "MT-CO2", "COX3": "MT-CO3", "CYTB": "MT-CYB"}
# As papers write proteins: IL-1β is IL1B.
_GREEK = str.maketrans("αβγδεκ".upper(), "ABGDEK")
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-") | dict.fromkeys(map(ord, "\u200b\ufeff\u00ad"))


class GeneIndex:
    """The keys of one species. Row -1 stands for an unknown id, and row -2 for an ambiguous date."""

    def __init__(self, species: str) -> None:
        table = _asset(species)
        if species != HUMAN and SPECIES[species].symbols == "human":
            # Its own keys come last, so that they win.
            table = pa.concat_tables([_borrowed_symbols(), table])
        self._is_case_sensitive = SPECIES[species].is_case_sensitive
        self._has_date_symbols = SPECIES[species].symbols != "own"
        self._rows = dict(zip(table["key"].to_numpy().tolist(), range(len(table)), strict=True))
        genes = pa.concat_arrays([table["gene"].combine_chunks(), pa.array(["", ""])]).dictionary_encode()
        self._codes, self._names = genes.indices.to_numpy(), genes.dictionary
        self._matches = np.append(table["match"].to_numpy(), [Match.AMBIGUOUS_DATE, Match.UNKNOWN])
        self._official = np.isin(self._matches, [Match.SYMBOL, Match.PREVIOUS]).tobytes()
        self._weak = self._matches == Match.ALIAS
        if "distant" in table.column_names:
            self._weak[:-2] |= table["distant"].to_numpy()
        usual = (self._matches[:-2] == Match.SYMBOL) & (species == HUMAN)
        self._usual_keys, self._usual_rows = (
            table["key"].filter(usual).combine_chunks(),
            np.flatnonzero(usual),
        )

    def map_cells(self, cells: pa.Array) -> Mapped:
        """As `map`. Most cells of most tables are current human symbols, which Arrow finds much quicker."""
        places = pc.index_in(cells, self._usual_keys).fill_null(-1).to_numpy()
        rows, others = np.append(self._usual_rows, -1)[places], places < 0
        rest = self.map(cells.filter(others).to_numpy(zero_copy_only=False).tolist())
        codes, matches, weak = self._codes[rows], self._matches[rows], self._weak[rows]
        codes[others], matches[others], weak[others] = rest.codes, rest.matches, rest.weak
        return Mapped(codes, self._names, matches, weak)

    def map(self, ids: Sequence[str]) -> Mapped:
        get = self._rows.get
        rows = np.fromiter(map(get, map(str.upper, ids), repeat(-1)), np.intp, len(ids))
        if self._is_case_sensitive:
            rows = np.fromiter(map(get, (EXACT + name for name in ids), rows), np.intp, len(ids))
        dates = []
        for position in np.flatnonzero(rows < 0).tolist():
            name = ids[position]
            if usual := USUAL_MISS.fullmatch(name):
                rows[position] = get(usual[1] or usual[2], -1)
                continue
            row = self._find(_tidy(name))
            if row < 0 and self._has_date_symbols and (symbols := symbols_behind_date(name)) is not None:
                row = get(symbols[0], -2) if len(symbols) == 1 else -2
                if row >= 0:
                    dates.append(position)
            rows[position] = row
        matches = self._matches[rows]
        matches[dates] = Match.DATE
        indirect = np.flatnonzero(matches >= Match.ALIAS).tolist()
        named = [position for position in indirect if ids[position] in _MITOCHONDRIAL]
        if named and len(_MITOCHONDRIAL.keys() & ids) >= 4:
            named = [position for position in named if _MITOCHONDRIAL[ids[position]] in self._rows]
            rows[named], matches[named] = [self._rows[_MITOCHONDRIAL[ids[n]]] for n in named], Match.SYMBOL
        return Mapped(self._codes[rows], self._names, matches, self._weak[rows])

    def _find(self, key: str) -> int:
        """The row of an id that carries a version, a prefix or other ids with it."""
        if (row := self._rows.get(key, -1)) >= 0 or not key or key.startswith(("REV_", "CON_")):
            return row
        if _THOUSANDS.fullmatch(key):
            return self._rows.get(re.sub(r"\D", "", key), -1)
        several = _SEVERAL_GENES.split(key)
        if len(several) > 1 and not key.endswith(",0"):
            rows = (self._find(part) for part in several[:50])
            return next((row for row in rows if self._matches[row] < Match.AMBIGUOUS), -1)
        if ensembl := _ENSEMBL.search(key):
            row = self._rows.get(ensembl[0], -1)
            if row >= 0 or key.startswith(ensembl[0] + ".") or key == ensembl[0]:
                return row
        parts = _ONE_GENE_PARTS.split(key)
        if len(parts) > 1:
            return self._surest([part for part in parts if part])
        if wrapped := _WRAPPED.fullmatch(key):
            return self._rows.get(wrapped[wrapped.lastindex or 0], -1)
        if pair := _PAIR.fullmatch(key):
            # "TP53_7157" is a gene only because its halves agree: "CLUSTER_7157" is none.
            first, second = (self._rows.get(half, -1) for half in pair.groups())
            if self._matches[first] < Match.AMBIGUOUS and self._codes[first] == self._codes[second]:
                return min(first, second, key=self._matches.__getitem__)
        return self._respelled(key)

    def _surest(self, parts: list[str]) -> int:
        # In "TP53|7157" the number is an Entrez id. Among more parts it may be a length.
        if len(parts) == 2 and parts[1].isdigit() and (row := self._rows.get(parts[1], -1)) >= 0:
            return row
        rows = [self._find(part) for part in parts[:50] if not part.isdigit() and part not in ("SP", "TR")]
        return min(rows, key=self._matches.__getitem__, default=-1)

    def _respelled(self, key: str) -> int:
        """Undo what R and other tools do to symbols: HLA.A for HLA-A, TP53.1 for a second TP53."""
        guesses = [key.replace(".", "-").replace("_", "-")]
        if not key.isascii():
            guesses.append(key.translate(_GREEK).replace("-", ""))
        guesses += [found[1] for pattern in (_NUMBERED_COPY, _SITE) if (found := pattern.fullmatch(key))]
        if key.startswith("X") and key.endswith("RIK"):
            guesses.append(key[1:])
        for guess in guesses:
            row = self._rows.get(guess, -1)
            if self._official[row]:
                return row
        return -1


def _tidy(name: str) -> str:
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).translate(_DASHES)
    return name[:300].strip(" \t\"'=*†‡").upper()


def _asset(name: str) -> pa.Table:
    with pq.ParquetFile(ASSETS / "genes" / f"{name}.parquet") as file:
        return file.read(use_threads=False)


def _borrowed_symbols() -> pa.Table:
    """The human symbols, for a species that uses them. They rank as previous ones, below its own."""
    human = _asset(HUMAN)
    human = human.filter(np.isin(human["match"].to_numpy(), [Match.SYMBOL, Match.PREVIOUS]))
    columns = {"match": np.full(len(human), Match.PREVIOUS, np.int8), "distant": np.zeros(len(human), bool)}
    return pa.table({"key": human["key"], "gene": human["gene"], **columns})


@cache
def gene_index(species: str) -> GeneIndex:
    return GeneIndex(species)


def current_symbols(names: Sequence[str]) -> list[str | None]:
    """The current symbol of each human gene id, or None where it is unknown or ambiguous."""
    return [gene or None for gene in gene_index(HUMAN).map(list(names)).genes.tolist()]


@cache
def _protein_coding() -> tuple[str, ...]:
    return tuple(_asset("protein_coding")["gene"].to_numpy())


def protein_coding() -> list[str]:
    """The human protein-coding genes, in alphabetical order."""
    return list(_protein_coding())


@cache
def default_background(species: str) -> tuple[str, ...]:
    """The protein-coding genes that a list from this species could hold."""
    if species == HUMAN:
        return _protein_coding()
    reachable = set(_asset(species)["gene"].to_numpy())
    return tuple(gene for gene in _protein_coding() if gene in reachable)
