"""From a file, a DataFrame or a list of ids to a `GeneList`."""

import io
import os
from collections.abc import Iterable

import numpy as np
import pandas as pd

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.gene_list import GENE_COLUMNS, GeneList
from arise_core.inputs.identifiers import current_symbols, protein_coding
from arise_core.inputs.sources import Upload, load, to_utf8, unpack

Source = str | os.PathLike[str] | Upload | pd.DataFrame | Iterable[str | int]
_NAMES = {"log2FoldChange": "log2fc", "logFC": "log2fc", "stat": "statistic", "t": "statistic"}
_NAMES |= {"pvalue": "p", "P.Value": "p", "PValue": "p", "adj.P.Val": "padj", "FDR": "padj"}


def read_genes(
    source: Source,
    *,
    top: int | None = None,
    padj: float = 0.05,
    min_lfc: float = 0.0,
    direction: str = "both",
    max_genes: int | None = 1000,
    species: str | None = None,
    background: Source | None = None,
    sheet: str | None = None,
    contrast: str | None = None,
    group: str | None = None,
    gene_column: str | None = None,
    effect_column: str | None = None,
    p_column: str | None = None,
    padj_column: str | None = None,
    effect_scale: str | None = None,
    flip: bool = False,
    conditions: tuple[str, str] | None = None,
    library: str | os.PathLike[str] | Upload | None = None,
) -> GeneList:
    name = "gene list"
    if isinstance(source, str | os.PathLike | Upload):
        upload = load(source)
        name, text = upload.name, to_utf8(upload.name, unpack(upload)).decode()
        sep = next((sep for sep in "\t," if sep in text[:200]), None)
        t = pd.read_csv(io.StringIO(text), sep=sep) if sep else pd.DataFrame({"id": text.split()})
    elif isinstance(source, pd.DataFrame):
        t = source.reset_index(drop=isinstance(source.index, pd.RangeIndex))
    else:
        t = pd.DataFrame({"id": list(source)})
    t = t.rename(columns={t.columns[0]: "id", **_NAMES}).reindex(columns=GENE_COLUMNS)
    rows, hits = len(t), int((t["padj"] < padj).sum())
    t["id"] = t["id"].fillna("").astype(str)
    t["gene"] = current_symbols(t["id"].tolist())
    unmapped = tuple(t.loc[t["gene"].isna(), "id"])
    t = t.dropna(subset="gene").assign(size=lambda t: -t["log2fc"].abs())
    if t.empty:
        raise InputError(f"{name} has no known gene.")
    t = t.sort_values(["p", "size"]).drop_duplicates("gene")
    t["direction"] = np.select([t["log2fc"] > 0, t["log2fc"] < 0], ["up", "down"], "none")
    tested, ranked = t["padj"].notna().any(), t["log2fc"].notna().any()
    if ranked:
        t = t.dropna(subset="padj" if tested else "log2fc")
        t["rank"] = np.arange(1, len(t) + 1)
        cap = (max_genes or len(t)) if tested else min(1000, len(t) // 10)
        t["chosen"] = (t.groupby("direction").cumcount() < cap) & ~(t["padj"] >= padj)
        if top:
            t["chosen"] = t["rank"] <= top
        elif t["chosen"].sum() < 10:
            raise ChoiceNeeded("Fewer than 10 genes are significant.", option="top")
    else:
        rest = sorted(set(protein_coding()) - set(t["gene"]))
        others = pd.DataFrame({"gene": rest, "id": rest, "direction": "none"}).assign(rank=1, chosen=False)
        t = pd.concat([t.assign(rank=1, chosen=True), others])
    exploratory = bool(ranked and not (t.loc[t["chosen"], "padj"] < padj).all())
    t = t[list(GENE_COLUMNS)].reset_index(drop=True)
    return GeneList(t, name, "human", exploratory, rows, hits, unmapped=unmapped, conditions=conditions)
