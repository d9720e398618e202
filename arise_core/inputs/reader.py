"""From a file, a DataFrame or a list of ids to a `GeneList`."""

import numpy as np
import pandas as pd

from arise_core.errors import ChoiceNeeded
from arise_core.inputs.background import settle_background
from arise_core.inputs.expression import find_expression, mean_expression
from arise_core.inputs.gene_list import GENE_COLUMNS, GeneList
from arise_core.inputs.groups import choose_group
from arise_core.inputs.inference import Roles
from arise_core.inputs.mapping import GeneSource, find_gene_sources, map_rows, written_ids
from arise_core.inputs.opening import open_table
from arise_core.inputs.options import Findings, GeneSets, Options, Source
from arise_core.inputs.roles import find_roles
from arise_core.inputs.selection import choose, rank_genes, shared_ranks
from arise_core.inputs.table import Table
from arise_core.inputs.values import read_values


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
    background_sheet: str | None = None,
    sheet: str | None = None,
    contrast: str | None = None,
    group: str | None = None,
    gene_column: str | None = None,
    effect_column: str | None = None,
    p_column: str | None = None,
    padj_column: str | None = None,
    effect_scale: str | None = None,
    p_scale: str | None = None,
    flip: bool = False,
    conditions: tuple[str, str] | None = None,
    library: GeneSets | None = None,
) -> GeneList:
    """Read a differential-expression table, a ranking or a list of genes.

    `source` and `background` are each a path, a DataFrame, an iterable of ids or an `Upload`.

    The list is the genes with an adjusted p below `padj`, an absolute log2 fold change of at least
    `min_lfc` and the given `direction`, at most `max_genes` each way (None or 0 for no cap). `top`
    takes that many of the strongest genes instead, which is exploratory unless all are significant.

    The other keywords override a guess. A column is given by name, by number from 1, or as "none".
    `flip` swaps up and down, and `conditions` names what was compared: "up" is higher in the first.
    `library` is the user's own gene sets, which let through the ids of an unsupported species.

    Raises `ChoiceNeeded`, naming the keyword to set, when the input can be read in several ways or
    fewer than 10 genes are significant. Raises `InputError` when it cannot be used.
    """
    keywords = {name: value for name, value in locals().items() if name != "source"}
    return read(source, Options(**keywords), Findings())


@np.errstate(all="ignore")
def read(source: Source, options: Options, findings: Findings) -> GeneList:
    table = open_table(source, options.sheet, findings)
    sources = find_gene_sources(table, options.gene_column, options.species, options.library)
    table, contrast_used = choose_group(table, sources[0].column, options, findings)
    id_names = {name for found in sources for name in (found.column, *found.spares)}
    roles = find_roles(table, id_names, None if contrast_used else options.contrast, options, findings)
    gene_source = _choose_gene_source(table, sources, roles, findings)
    mapped = map_rows(table, gene_source, options.species is not None, findings)
    values = read_values(table, roles, options, findings)
    if values.hits_only:
        findings.notes.append("The table seems to hold hits only: it has almost no unchanged genes.")

    genes, unmapped = rank_genes(written_ids(table, gene_source), mapped, values, options, findings)
    # A few unmarked rows in a list of hits do not make it a whole table.
    whole = values.listed.mean() < 0.7 if values.is_plain else not values.hits_only
    genes, added = settle_background(genes, bool(whole), gene_source, options, findings)
    selection = choose(genes, values, len(genes) + len(added), options, findings)
    uncorrected = bool(roles.padj and roles.padj.header.role == "p" and not roles.p)
    if uncorrected:
        findings.notes.append("Exploratory: the column given as adjusted p-values is named like raw ones.")

    conditions = _conditions(table, options)
    if values.sign.any():
        findings.reading["Up means"] = _meaning_of_up(roles, conditions, options.flip, findings)
    genes = genes.assign(
        rank=shared_ranks(genes),
        direction=np.array(["down", "none", "up"], dtype=object)[genes["sign"].to_numpy().astype(int) + 1],
        chosen=selection.chosen,
    )
    if added:
        rest = {"gene": added, "id": added, "rank": len(genes) + 1, "direction": "none", "chosen": False}
        genes = pd.concat([genes, pd.DataFrame(rest)])
    kept = list(GENE_COLUMNS)
    # Known for the hits alone, expression would tell them from the background.
    if not added and (levels := find_expression(table, roles, id_names)):
        genes["expression"] = mean_expression(levels, len(table))[genes["row"].to_numpy()]
        kept.append("expression")
    return GeneList(
        table=genes[kept].reset_index(drop=True),
        source=table.source,
        species=gene_source.species,
        exploratory=selection.exploratory or uncorrected,
        rows=len(table),
        significant_rows=int((values.padj < options.padj).sum()) if values.has("padj") else None,
        selection=selection.description.replace("adjusted p", "raw p")
        if uncorrected
        else selection.description,
        reading=findings.reading,
        unmapped=unmapped,
        notes=tuple(findings.notes),
        conditions=conditions,
    )


def _choose_gene_source(
    table: Table, sources: list[GeneSource], roles: Roles, findings: Findings
) -> GeneSource:
    if len(sources) == 1:
        return sources[0]
    place = {name: number for number, name in enumerate(table.names)}
    sources = sorted(sources, key=lambda source: place[source.column])
    leader = roles.effect or roles.p or roles.padj or roles.statistic
    if leader and len(findings.offers.get("contrast", ())) == len(sources):
        # Tables set side by side: each comparison has a gene column of its own.
        labelled = [s for s in sources if table.column(s.column).header.label == leader.header.label]
        contrasts = findings.offers["contrast"]
        if len(labelled) == 1 or leader.name in contrasts:
            return labelled[0] if len(labelled) == 1 else sources[contrasts.index(leader.name)]
    # Beside statistics, a column named for genes beats one that merely holds some, such as a neighbour's.
    named = [source for source in sources if not table.column(source.column).header.label]
    if leader and len(named) == 1:
        return named[0]
    question = f"Several columns of {table.source} hold different genes. Which one should be analysed?"
    raise ChoiceNeeded(question, option="gene_column", choices=[source.column for source in sources])


def _conditions(table: Table, options: Options) -> tuple[str, str] | None:
    if options.conditions is not None:
        return str(options.conditions[0]), str(options.conditions[1])
    # Cuffdiff's fold change is its second sample over its first.
    over, under = table.named("sample 2"), table.named("sample 1")
    if not (over and under) or over.is_numeric or len(set(over.sample) | set(under.sample)) != 2:
        return None
    return (under.text[0], over.text[0]) if options.flip else (over.text[0], under.text[0])


def _meaning_of_up(roles: Roles, conditions: tuple[str, str] | None, flip: bool, findings: Findings) -> str:
    if conditions:
        return f"higher in {conditions[0]} than in {conditions[1]}"
    column = roles.effect or roles.statistic
    if "Direction column" in findings.reading or column is None:
        return f'{"down" if flip else "up"} in "{findings.reading["Direction column"]}"'

    neutral = 1 if findings.guesses["effect_scale"] == "ratio" else 0
    return f'"{column.name}" {"below" if flip else "above"} {neutral}'
