"""The reader: real files against their known readings, speed, and oversized files."""

import csv
import gzip
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from arise_core.errors import AriseError, ChoiceNeeded
from arise_core.genes.identifiers import gene_index, protein_coding
from arise_core.inputs import GeneList, inspect_source, read_genes
from arise_core.inputs.gmt import read_gmt
from tests.inputs.planted import xlsx_sharing

_LOAD = """
import time
from arise_core.genes.identifiers import gene_index
start = time.perf_counter()
gene_index("human")
print(time.perf_counter() - start)
"""
# The peak includes that of the process that parses a workbook.
_REFUSE = """
import re, resource, sys, time
from arise_core.errors import InputError
from arise_core.inputs import read_genes
start = time.perf_counter()
try:
    read_genes(sys.argv[1])
except InputError:
    own = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    print(time.perf_counter() - start, own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(shared: Path) -> dict:
    with (shared / "inputs" / "expected.tsv").open(newline="") as file:
        expected = list(csv.DictReader(file, delimiter="\t"))
    faults = {row["file"]: _faults(shared / "inputs" / row["file"], row) for row in expected}
    tables = sorted((shared / "benchmark" / "tables").glob("*.tsv.gz"))
    with tempfile.TemporaryDirectory() as folder:
        return {
            "real_files": len(expected),
            "real_files_right": sum(not found for found in faults.values()),
            "real_file_faults": {name: found for name, found in faults.items() if found},
            "benchmark_tables": len(tables),
            "benchmark_tables_right": sum(map(_agrees_with_pandas, tables)),
            "benchmark_table_seconds": _median_seconds(tables[::5]),
            "first_load_seconds": round(min(float(_python(_LOAD)) for _ in range(3)), 3),
            **_speed(Path(folder)),
            "oversized": _oversized(Path(folder)),
        }


def _faults(path: Path, expected: dict[str, str]) -> list[str]:
    """How the reading differs from the known one. Each question is answered with its first choice."""
    options: dict = {}
    genes = None
    while genes is None:
        try:
            genes = read_genes(path, **options)
        except ChoiceNeeded as error:
            options[error.option] = int(error.choices[0]) if error.option == "top" else error.choices[0]
        except AriseError:
            break
    outcome = "refuse" if genes is None else "ask" if options else "read"
    if not expected["expected"].startswith(outcome):
        return [f"outcome {outcome}"]
    if genes is None:
        return []
    checks = {"species": expected["species"].startswith(genes.species)}
    readings = [read_genes(path, group=group, top=500) for group in inspect_source(path).groups] or [genes]
    significant = sum(reading.significant_rows or 0 for reading in readings)
    checks["rows"] = sum(reading.rows for reading in readings) == int(expected["data_rows"])
    checks["significant rows"] = expected["rows_padj_below_0.05"] in ("NA", str(significant))
    for key, label in [("effect", "Effect"), ("pvalue", "P-value"), ("padj", "Adjusted p-value")]:
        found, wanted = genes.reading.get(f"{label} column", "NA"), expected[f"{key}_column"]
        checks[f"{key} column"] = found in wanted or found.endswith(wanted.rpartition("*")[2])
    checks["top gene"] = any(_has_top_gene(reading, expected) for reading in readings)
    return [name for name, holds in checks.items() if not holds]


def _has_top_gene(genes: GeneList, expected: dict[str, str]) -> bool:
    """It is chosen, with the smallest p and the right direction, or else reported as unmapped."""
    name = expected["top_gene"]
    if name == "NA" or name in genes.unmapped:
        return True
    top = genes.chosen[(genes.chosen["id"] == name) & (genes.chosen["p"] == genes.table["p"].min())]
    return top["direction"].tolist() == [expected["top_gene_direction"]]


def _agrees_with_pandas(path: Path) -> bool:
    table, genes = pd.read_csv(path, sep="\t"), read_genes(path, top=500)
    joined = genes.table.merge(table, left_on="id", right_on="gene", suffixes=("", "_written"))
    significant = int((table["padj"] < 0.05).sum()) if table["padj"].notna().any() else None
    return bool(
        (genes.species, genes.rows, genes.significant_rows) == ("human", len(table), significant)
        and len(joined) == len(genes.table) > 0.8 * (table["padj"].count() or table["log2fc"].count())
        and np.allclose(joined["log2fc"], joined["log2fc_written"], equal_nan=True)
        and np.allclose(joined["p"], joined["pvalue"], atol=0, equal_nan=True)
    )


def _write_table(path: Path, rows: int) -> Path:
    """A DESeq2 table in which one id in five is unknown, as in real ones. Long tables repeat genes."""
    rng = np.random.default_rng(0)
    genes = rng.permutation(protein_coding()).tolist()
    unknown = ["AC{:06}.1", "LINC9{}", "CTD-{}A1.2"]
    ids = [genes[n % len(genes)] if n % 5 else unknown[n % 3].format(n) for n in range(rows)]
    p = rng.uniform(size=rows) ** 4
    z = rng.choice([-1, 1], rows) * np.sqrt(-2 * np.log(p))
    columns = {"gene": ids, "baseMean": rng.lognormal(5, 2, rows), "log2FoldChange": z / 3, "lfcSE": 1 / 3}
    pd.DataFrame({**columns, "stat": z, "pvalue": p, "padj": np.sqrt(p)}).to_csv(path, sep="\t", index=False)
    return path


def _median_seconds(tables: list[Path]) -> float:
    return float(np.median([_best_of_three(partial(read_genes, top=500), path) for path in tables]))


def _best_of_three(read, path: Path) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        read(path)
        times.append(time.perf_counter() - start)
    return round(min(times), 3)


def _speed(folder: Path) -> dict:
    gene_index("human")
    seconds = {
        str(rows): _best_of_three(read_genes, _write_table(folder / "table.tsv.gz", rows))
        for rows in (6_000, 15_000, 60_000, 600_000)
    }
    rng, genes = np.random.default_rng(0), np.array(protein_coding())
    lines = ("\t".join([f"SET_{n}", "na", *genes[rng.integers(len(genes), size=100)]]) for n in range(20_000))
    (folder / "sets.gmt").write_text("\n".join(lines))
    return {
        "seconds_by_rows": seconds,
        "ten_times_the_rows": round(seconds["600000"] / seconds["60000"], 1),
        "gmt_20000_sets_seconds": _best_of_three(read_gmt, folder / "sets.gmt"),
    }


def _oversized(folder: Path) -> dict:
    """Seconds and peak memory to refuse small files that unpack to gigabytes or to too many cells."""
    block = b"TP53,1.5,0.01\n" * 750_000
    (folder / "big.csv.gz").write_bytes(gzip.compress(block) * 200)
    (folder / "long.csv.gz").write_bytes(gzip.compress(block) * 25)
    (folder / "one_line.txt.gz").write_bytes(gzip.compress(block.replace(b"\n", b",")) * 25)
    with zipfile.ZipFile(folder / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=True) as sheet:
            sheet.writelines([block] * 200)
    (folder / "shared_text.xlsx").write_bytes(xlsx_sharing("x" * 32_000, 30_000).data)
    figures = {}
    for name in ("big.csv.gz", "long.csv.gz", "one_line.txt.gz", "big.xlsx", "shared_text.xlsx"):
        seconds, kilobytes = _python(_REFUSE, str(folder / name)).split()
        figures[name] = {"seconds": round(float(seconds), 2), "peak_mb": int(kilobytes) // 1024}
    return figures


def _python(code: str, *arguments: str) -> str:
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True
    ).stdout
