"""Learning priors from ranked tables whose pathways are known (the paper's section 3.1)."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from arise_core.documents import read_file
from arise_core.errors import AriseError, ChoiceNeeded, InputError
from arise_core.genesets.priors import Priors
from arise_core.inputs import read_genes
from arise_core.stats.ranking import rank_weights

# Below this rank a table's order is mostly noise, and counts for every gene would flatten the mapping.
RANKED_GENES = 500


@dataclass(frozen=True)
class LabelledTable:
    name: str
    path: Path
    pathways: tuple[str, ...]
    direction: str = "both"


def read_manifest(path: str | Path) -> list[LabelledTable]:
    """A table with `file` and `targets` (pathway ids joined by ";"), and perhaps `id` and `direction`."""
    path = Path(path)
    data = read_file(path)
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
        separator = max("\t,;", key=text.partition("\n")[0].count)
        rows = pd.read_csv(
            io.StringIO(text), sep=separator, dtype=str, keep_default_na=False, index_col=False
        )
    except ValueError:
        raise InputError(
            f"{path.name} is empty or is not a table. It needs one row for each table."
        ) from None
    rows = rows.rename(columns=lambda name: name.strip().lower()).fillna("").map(str.strip)
    if missing := [name for name in ("file", "targets") if name not in rows]:
        raise InputError(
            f"{path.name} has no {' or '.join(missing)} column. A manifest needs `file`, the path of each "
            "table, and `targets`, its pathways separated by semicolons."
        )
    tables = [
        LabelledTable(
            name=row.get("id") or row["file"],
            path=path.parent / row["file"],
            pathways=tuple(filter(None, map(str.strip, row["targets"].split(";")))),
            direction=way if (way := row.get("direction", "").lower()) in ("up", "down") else "both",
        )
        for row in rows.to_dict("records")
        if row["file"]
    ]
    if not any(table.pathways for table in tables):
        raise InputError(f"No row of {path.name} names a file and a pathway. Fill in `file` and `targets`.")
    return tables


def learn_priors(
    tables: list[LabelledTable],
    *,
    title: str = "own corpus",
    existing: Priors | None = None,
    progress: Callable[[LabelledTable], None] = lambda table: None,
) -> Priors:
    """New priors, or a copy of `existing` with these tables added. A table already counted is left out."""
    priors = existing.model_copy(deep=True) if existing else Priors(title=title)
    for table in tables:
        if table.name not in priors.tables:
            priors.add_table(table.name, table.pathways, _gene_weights(table) if table.pathways else {})
        progress(table)
    return priors


def _gene_weights(table: LabelledTable) -> dict[str, int]:
    try:
        chosen = read_genes(table.path, top=RANKED_GENES, direction=table.direction).chosen
    except ChoiceNeeded as error:
        raise InputError(
            f"Table {table.name}: {error.question} Save the part that you mean as a file."
        ) from None
    except AriseError as error:
        raise InputError(f"Table {table.name}: {error}") from None
    return dict(zip(chosen["gene"], rank_weights(chosen["rank"]).tolist(), strict=True))
