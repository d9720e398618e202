"""How often two contrasts with the same truth get a "specific" verdict, and how often a true one is found."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from scipy.stats import false_discovery_control

from arise_core.comparing import compare
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import load_library
from arise_core.inputs import GeneList
from benchmarks.cases import genes_of, tables
from benchmarks.summary import in_parallel, share

PAIRS = 40
GENES = 8000
FORMS = ("Whole tables", "Whole tables, shrunken fold changes", "Ranked hits", "Plain lists")
# The second contrast's standard error, over the first's. 2 is a quarter of the samples.
NOISE_RATIOS = (1, 2)


@cache
def _real_noise(shared: Path) -> list[pd.Series]:
    """The z-scores of experiments with no effect, which carry real correlations between genes."""
    scores = [_z_scores(genes_of(table).table) for table in tables(shared, "no-effect")]
    return [z for z in scores if len(z) >= GENES]


def _z_scores(table: pd.DataFrame) -> pd.Series:
    signs = np.where(table["direction"] == "down", -1, 1)
    return pd.Series(-ndtri(table["p"].clip(1e-300).to_numpy() / 2) * signs, table["gene"]).dropna()


def _noise(shared: Path, source: int, genes: pd.Index, rng: np.random.Generator) -> np.ndarray:
    real = _real_noise(shared)[source].reindex(genes).to_numpy() * rng.choice([-1, 1])
    return np.where(np.isnan(real), rng.normal(size=len(genes)), real)


def _as_list(genes: pd.Index, z: np.ndarray, errors: np.ndarray, form: str) -> GeneList:
    p = 2 * ndtr(-abs(z))
    effects = z * errors * (z**2 / (z**2 + 9) if "shrunken" in form else 1)
    table = pd.DataFrame({"gene": genes, "id": genes, "log2fc": effects, "statistic": np.nan, "p": p})
    table = table.assign(padj=false_discovery_control(p), direction=np.where(z > 0, "up", "down"))
    table = table.iloc[np.argsort(-abs(z))].reset_index(drop=True)
    chosen = (table["padj"] < 0.05) & (table.groupby("direction").cumcount() < 1000)
    table = table.assign(rank=np.arange(1, len(z) + 1), chosen=chosen)
    if form.startswith("Whole"):
        return GeneList(table)
    known = chosen & (form == "Ranked hits")
    hidden = {column: table[column].where(known) for column in ("log2fc", "p", "padj")}
    ranks = np.where(known, table["rank"], np.where(chosen, 1, len(z)))
    return GeneList(table.assign(**hidden, rank=ranks, direction=table["direction"].where(known, "none")))


def _simulated(
    shared: Path, form: str, ratio: int, differs: bool, seed: int
) -> tuple[dict[str, GeneList], str]:
    """Five Hallmark pathways of unlike strength among other changes. With `differs`, the second lacks one."""
    rng = np.random.default_rng([7, seed])
    genes = pd.Index(rng.choice(protein_coding(), GENES, replace=False))
    truth = np.where(rng.random(GENES) < 0.08, rng.normal(0, 1.2, GENES), 0)
    sets = load_library("hallmark").sets
    for number, strength in zip(rng.choice(len(sets), 5, replace=False), (0.5, 0.7, 1.4, 2, 1), strict=True):
        before = truth
        changed = genes.isin(sets[number].genes) & (rng.random(GENES) < 0.5)
        truth = np.where(changed, rng.choice([-1, 1]) * strength * rng.lognormal(0, 0.4, GENES), truth)
    errors = 0.18 * rng.lognormal(0, 0.4, GENES)
    sources = rng.choice(len(_real_noise(shared)), 2, replace=False)
    parts = {"first": (truth, errors), "second": (before if differs else truth, ratio * errors)}
    lists = {
        name: _as_list(genes, effects / error + _noise(shared, source, genes, rng), error, form)
        for (name, (effects, error)), source in zip(parts.items(), sources, strict=True)
    }
    return lists, sets[number].id


def _thinned(shared: Path, form: str, seed: int) -> dict[str, GeneList]:
    """A real experiment, and what a quarter of its samples might have shown."""
    real = genes_of(_with_p_values(shared)[seed])
    z, rng = _z_scores(real.table), np.random.default_rng([8, seed])
    noise = _noise(shared, rng.integers(len(_real_noise(shared))), z.index, rng)
    errors = np.ones(len(z))
    return {
        "first": _as_list(z.index, z.to_numpy(), errors, form),
        "second": _as_list(z.index, z.to_numpy() / 2 + noise * 0.75**0.5, 2 * errors, form),
    }


@cache
def _with_p_values(shared: Path) -> list:
    return [table for table in tables(shared, "perturbation") if genes_of(table).table["p"].notna().any()]


def _verdicts(lists: dict[str, GeneList]) -> pd.DataFrame | None:
    return compare(lists).pathways if min(len(genes.genes) for genes in lists.values()) >= 10 else None


def _same_truth(shared: Path, form: str, ratio: int | None, seed: int) -> tuple[bool, bool] | None:
    """Whether any row is said to differ: by the test, and by being significant in one contrast only."""
    rows = _verdicts(
        _simulated(shared, form, ratio, False, seed)[0] if ratio else _thinned(shared, form, seed)
    )
    if rows is None:
        return None
    return rows["verdict"].isin(["specific", "opposite"]).any(), (rows["significant_in"].map(len) == 1).any()


def _found(shared: Path, form: str, ratio: int, seed: int) -> bool:
    lists, pathway = _simulated(shared, form, ratio, True, seed)
    rows = _verdicts(lists)
    return rows is not None and pathway in set(rows.loc[rows["verdict"] == "specific", "pathway"])


def measure(shared: Path) -> dict:
    _real_noise(shared)
    rows = []
    for form in FORMS:
        for ratio in (*NOISE_RATIOS, None):
            if ratio != 2 and "shrunken" in form:
                continue
            seeds = range(PAIRS if ratio else len(_with_p_values(shared)))
            false, naive = np.array(
                list(filter(None, in_parallel(partial(_same_truth, shared, form, ratio), seeds)))
            ).T
            found = in_parallel(partial(_found, shared, form, ratio), range(PAIRS // 2)) if ratio else []
            rows.append(
                {
                    "Input": form,
                    "Pairs": {1: "Simulated, equal power", 2: "Simulated, unequal", None: "Real, thinned"}[
                        ratio
                    ],
                    "False “specific”": f"{false.sum()} of {len(false)}: {share(false)}",
                    "By thresholds alone": f"{naive.mean():.0%}",
                    "True one found": f"{sum(found)} of {len(found)}" if found else "",
                }
            )
    return {"verdicts": rows}
