"""What the reader hands to the analysis: the chosen genes within their background."""

from dataclasses import dataclass, field

import pandas as pd

from arise_core.notebook import summary_html

GENE_COLUMNS = ("gene", "id", "log2fc", "statistic", "p", "padj", "rank", "direction", "chosen")
# A shorter list of significant genes is not analysed without asking.
FEWEST_GENES = 10


@dataclass(frozen=True, eq=False, repr=False)
class GeneList:
    """A gene list with its background.

    `table` has one row for each background gene, strongest first, with these columns:

    - `gene`: the current human symbol, unique (the id as written when `species` is "other")
    - `id`: the id as the user wrote it
    - `log2fc`, `statistic`, `p`, `padj`: floats, NaN where the input has none
    - `rank`: 1 for the strongest gene; tied genes share a rank, as do all genes of a plain list
    - `direction`: "up", "down" or "none"
    - `chosen`: whether the gene is in the list
    - `expression`, only if the input has it: mean expression, on any scale that rises with it

    Every other field is a plain JSON value, because a saved run stores them all.
    """

    table: pd.DataFrame
    source: str = "gene list"
    species: str = "human"
    exploratory: bool = False
    rows: int = 0
    significant_rows: int | None = None
    # How the genes were chosen, for a methods paragraph: "adjusted p < 0.05".
    selection: str = "all listed genes"
    # What was understood, as label and value: {"Gene column": "SYMBOL"}.
    reading: dict[str, str] = field(default_factory=dict)
    unmapped: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # "up" means higher in the first condition than in the second.
    conditions: tuple[str, str] | None = None
    # Which of a file's sheets, groups or comparisons this is, in short. Empty if it has only one.
    contrast: str = ""
    # Whether these are the markers of a cluster, rather than the changes between two conditions.
    is_markers: bool = False

    @property
    def chosen(self) -> pd.DataFrame:
        return self.table[self.table["chosen"]]

    @property
    def genes(self) -> list[str]:
        return self.chosen["gene"].tolist()

    @property
    def up(self) -> list[str]:
        return self._going("up")

    @property
    def down(self) -> list[str]:
        return self._going("down")

    @property
    def background(self) -> list[str]:
        return self.table["gene"].tolist()

    def __repr__(self) -> str:
        return f"<GeneList of {self.source!r}: {len(self.chosen):,} of {len(self.table):,} genes>"

    def _repr_html_(self) -> str:
        ways = f", {len(self.up):,} up and {len(self.down):,} down" if self.up or self.down else ""
        title = f"{self.source}: {len(self.chosen):,} of {len(self.table):,} genes{ways}"
        lines = [f"Chosen: {self.selection}", *(f"{name}: {value}" for name, value in self.reading.items())]
        strongest = self.chosen[["gene", "id", "log2fc", "padj", "direction"]].dropna(axis=1, how="all")
        return summary_html(title, lines, strongest, self.notes)

    def _going(self, direction: str) -> list[str]:
        chosen = self.chosen
        return chosen.loc[chosen["direction"] == direction, "gene"].tolist()
