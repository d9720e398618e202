"""The roles that columns can have."""

from dataclasses import dataclass

from arise_core.inputs.files.table import Column


@dataclass(frozen=True)
class Roles:
    effect: Column | None = None
    statistic: Column | None = None
    p: Column | None = None
    padj: Column | None = None
    # In a table with no statistics: the column that marks the hits.
    marks: Column | None = None
    # Whether `padj` holds the probability of a change, which is one minus a false discovery rate.
    is_posterior: bool = False
    # Whether `statistic` is the area under a ROC curve, where 0.5 means no difference.
    is_auc: bool = False
    # The column that stands for each comparison of the table, and the one that is read.
    leaders: tuple[Column, ...] = ()
    leader: Column | None = None
    # Whether one p-value tests all the comparisons together.
    is_p_shared: bool = False
    notes: tuple[str, ...] = ()

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.effect, self.statistic, self.p, self.padj) if column]
