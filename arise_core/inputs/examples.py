"""The bundled example experiments."""

from dataclasses import dataclass
from pathlib import Path

from arise_core.paths import ASSETS


@dataclass(frozen=True)
class Example:
    """A bundled results table. "Up" means higher in the first of its `conditions`."""

    key: str
    title: str
    description: str
    credit: str
    conditions: tuple[str, str]

    @property
    def path(self) -> Path:
        return ASSETS / "examples" / f"{self.key}.csv.gz"


EXAMPLES = (
    Example(
        key="lncap_androgen",
        title="Androgen in prostate cancer cells",
        description="LNCaP cells with and without androgen. Replicates are lanes: p-values are optimistic.",
        credit="Li et al. 2008; counts from Bioconductor's goseq, tested with PyDESeq2",
        conditions=("androgen", "untreated"),
    ),
    Example(
        key="flu_69h_vs_0h",
        title="Influenza in blood",
        description="Blood of volunteers 69 hours into an influenza infection, against their own baseline.",
        credit="GEO GSE30550; values from Bioconductor's qusage, paired t test",
        conditions=("flu samples", "baseline samples"),
    ),
    Example(
        key="tcga_brca_tumour_vs_normal",
        title="Breast tumours",
        description="Five breast tumours against five samples of normal breast tissue.",
        credit="TCGA open data; counts from TCGAbiolinks, tested with PyDESeq2",
        conditions=("tumour", "normal"),
    ),
    Example(
        key="airway_dex",
        title="Dexamethasone in airway muscle",
        description="Four airway smooth muscle cell lines, each with and without the steroid dexamethasone.",
        credit="GEO GSE52778; counts from inmoose, tested with PyDESeq2",
        conditions=("dexamethasone", "untreated"),
    ),
)
