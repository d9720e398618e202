"""Column names that mean something only in the table of one tool."""

from dataclasses import replace

from arise_core.inputs.files.table import Table

_SCANPY_LETTERS = {"n": "names", "s": "scores", "l": "logfoldchanges"}


def with_names_spelled_out(table: Table) -> Table:
    aliases = _scanpy(table) | _limma(table) | _sleuth(table)
    columns = (replace(c, alias=aliases[c.name]) if c.name in aliases else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def _scanpy(table: Table) -> dict[str, str]:
    """Its tutorial cuts each key to a letter: "0_n", "0_s", "1_n", "1_s"."""
    groups = [c.name[:-2] for c in table.columns if c.name.endswith("_n") and not c.is_numeric]
    return {f"{group}_{key}": f"{group}_{word}" for group in groups for key, word in _SCANPY_LETTERS.items()}


def _limma(table: Table) -> dict[str, str]:
    """After an F-test, the log fold changes stand before AveExpr, under the names of their contrasts."""
    words = [column.header.words for column in table.columns]
    if "aveexpr" not in words or words[words.index("aveexpr") + 1 :][:1] != ["f"]:
        return {}
    before = table.columns[: words.index("aveexpr")]
    changes = [c for c in before if c.header.role != "effect" and c.is_numeric and not c.is_whole]
    return {column.name: f"logFC {column.name}" for column in changes}


def _sleuth(table: Table) -> dict[str, str]:
    beta = table.named("b") if table.named("se b") else None
    return {beta.name: "ln fold change"} if beta else {}
