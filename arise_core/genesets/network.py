"""A network: which genes each regulator turns on or off."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from arise_core.errors import InputError
from arise_core.genes.identifiers import Match, gene_index
from arise_core.genesets import collectri
from arise_core.inputs import Upload
from arise_core.inputs.files.opening import open_table
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.gmt import map_to_human
from arise_core.inputs.options import counted, listed

_FORMAT = "A network has the columns source, target and weight, with a row for each target of each regulator."
# As decoupler, DoRothEA, PROGENy and OmniPath write them, best first.
_SOURCE = ("source genesymbol", "source", "tf", "regulator", "kinase", "pathway")
_TARGET = ("target genesymbol", "target", "gene", "genesymbol")
_WEIGHT = ("weight", "mor", "sign")


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` has a row for each of `regulators` and a column for each of `targets`."""

    title: str
    regulators: tuple[str, ...]
    # The gene of each regulator itself, or "" for a complex or a pathway.
    own_genes: tuple[str, ...]
    targets: tuple[str, ...]
    weights: csr_array
    notes: tuple[str, ...] = ()
    # The citation and terms, where they are known.
    credit: str = ""

    def over(self, background: list[str]) -> csr_array:
        """The weights with a column for each of these genes."""
        edges = self.weights.tocoo()
        columns = pd.Index(background).get_indexer(self.targets)[edges.col]
        kept = columns >= 0
        shape = (len(self.regulators), len(background))
        return csr_array((edges.data[kept], (edges.row[kept], columns[kept])), shape=shape)


NetworkSource: TypeAlias = Network | pd.DataFrame | Upload | str | os.PathLike[str]


def load_network(source: NetworkSource, *, as_written: bool = False) -> Network:
    """A table of source, target and weight, or "collectri", which is fetched if it is not yet kept.

    The targets become current human symbols, unless `as_written`.
    """
    if isinstance(source, Network):
        return source
    if isinstance(source, str) and source.lower() == collectri.KEY:
        if not collectri.is_kept():
            collectri.fetch(check=_read)
        try:
            network = _read(collectri.kept_path(), as_written)
        except InputError as error:
            raise InputError(f"{error} Delete {collectri.kept_path()} to fetch it again.") from None
        return replace(network, title=collectri.TITLE, credit=collectri.CREDIT)
    if isinstance(source, str) and source.isalnum() and not Path(source).exists():
        raise InputError(f'There is no network called "{source}". Give "collectri", or the path of a table.')
    if not isinstance(source, pd.DataFrame | Upload | str | os.PathLike):
        raise InputError(f'A network is "collectri", a path or a DataFrame. {_FORMAT}')
    return _read(source, as_written)


def _read(source: pd.DataFrame | Upload | str | os.PathLike[str], as_written: bool = False) -> Network:
    table = open_table(source)
    title = "Your network" if isinstance(source, pd.DataFrame) else table.source
    sources, targets, weights = _columns(table, title)
    notes = [] if weights else ["The network has no weights, so every target is taken to be turned on."]
    values = weights.numbers if weights else np.ones(len(table))
    if weights and (unusable := np.flatnonzero(~np.isfinite(values) & ~weights.missing)).size:
        row = unusable[0]
        raise InputError(
            f"{title}: the weight of {sources.text[row][:40]} on {targets.text[row][:40]} is "
            f'"{weights.text[row][:40]}". A weight is a number: above 0 to turn on, below 0 to turn off.'
        )
    whole = ~(sources.missing | targets.missing | np.isnan(values))
    if not whole.all():
        notes.append(f"Left out {counted(int((~whole).sum()), 'row')} of the network with an empty cell.")

    codes, ids = pd.factorize(np.array(targets.text, dtype=object)[whole], sort=True)
    species, genes = ("other", list(ids)) if as_written else map_to_human(title, list(ids), notes)
    edges = pd.DataFrame(
        {
            "source": np.array(sources.text, dtype=object)[whole],
            "target": np.array(genes, dtype=object)[codes],
            "weight": values[whole],
        }
    )
    # Rows that name one pair, as two mouse genes with one ortholog do, are averaged.
    merged = edges[edges["target"] != ""].groupby(["source", "target"], as_index=False)["weight"].mean()
    merged = merged[merged["weight"] != 0]
    if merged.empty:
        raise InputError(f"{title} has no target with a weight other than 0. {_FORMAT}")
    rows, regulators = pd.factorize(merged["source"])
    columns, names = pd.factorize(merged["target"])
    return Network(
        title=title,
        regulators=tuple(regulators),
        own_genes=_own_genes(list(regulators), species),
        targets=tuple(names),
        weights=csr_array((merged["weight"].to_numpy(), (rows, columns))),
        notes=tuple(notes),
    )


def _columns(table: Table, title: str) -> tuple[Column, Column, Column | None]:
    sources, targets, weights = (
        next(filter(None, map(table.named, names)), None) for names in (_SOURCE, _TARGET, _WEIGHT)
    )
    if sources and targets:
        others = [column for column in table.columns if column not in (sources, targets)]
        if weights is None and (signed := [c.name for c in others if (c.numbers < 0).any()]):
            raise InputError(f'{title} has no column "weight". If {listed(signed, 3)} holds it, rename that.')
        return sources, targets, weights
    if len(table.columns) == 3 and not table.has_header and table.columns[2].is_numeric:
        sources, targets, weights = table.columns
        if targets.is_whole or not targets.is_numeric:
            return sources, targets, weights
    raise InputError(f"{title} has the columns {listed(table.names, 6)}. {_FORMAT}")


def _own_genes(regulators: list[str], species: str) -> tuple[str, ...]:
    if species == "other":
        return tuple(regulators)
    mapped = gene_index(species).map(regulators)
    # An alias is not enough: a pathway's or a complex's name is often some gene's.
    return tuple(np.where(mapped.matches < Match.ALIAS, mapped.genes, "").tolist())
