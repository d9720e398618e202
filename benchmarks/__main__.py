"""Run the benchmarks, and write their figures into docs/benchmarks.md."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from importlib import import_module, metadata
from pathlib import Path

import click
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from benchmarks.presentation import markdown_tables

ROOT = Path(__file__).resolve().parent.parent
DOC = ROOT / "docs" / "benchmarks.md"
RAW = ROOT / "build" / "benchmarks"
STATISTICAL = [
    "calibration",
    "explanation",
    "ranking",
    "gsea_ranking",
    "no_effect",
    "planted",
    "stability",
    "tokens",
    "policies",
    "ablation",
    "specific",
]
TIMED = [
    "synthetic_study",
    "speed",
    "themes",
    "regulators",
    "clusters",
    "reader",
    "model_cost",
    "startup",
    "dashboard_speed",
    "lessons",
    "classroom",
]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(STATISTICAL + TIMED), metavar="[NAME]...")
@click.option("--measure", is_flag=True, hidden=True)
def main(data: Path, names: tuple[str, ...], measure: bool) -> None:
    if not (data / "benchmark" / "manifest.tsv").is_file():
        raise click.UsageError(
            f"{data} has no benchmark/manifest.tsv. docs/benchmarks.md describes the data."
        )
    RAW.mkdir(parents=True, exist_ok=True)
    if measure:
        figures = import_module(f"benchmarks.{names[0]}").measure(data.resolve())
        (RAW / f"{names[0]}.json").write_text(json.dumps(figures, indent=1, default=float))
        return
    failed = []
    with Progress(
        SpinnerColumn(), TextColumn("{task.description}"), MofNCompleteColumn(), TimeElapsedColumn()
    ) as bar:
        for name in bar.track(names or STATISTICAL + TIMED, description="Benchmarks"):
            started = time.monotonic()
            bar.console.print(f"{name}: running")
            if _measure_apart(name, data):
                write_tables(markdown_tables(name, json.loads((RAW / f"{name}.json").read_text())))
                bar.console.print(f"{name}: done in {time.monotonic() - started:.0f} s")
            else:
                failed.append(name)
    write_tables({"machine": _machine()})
    if failed:
        raise click.ClickException(f"These failed, and keep their earlier figures: {', '.join(failed)}.")


def _measure_apart(name: str, data: Path) -> bool:
    """In a new process, so that no benchmark warms another's caches."""
    # The statistical ones already run a process on each core.
    threads = {"OPENBLAS_NUM_THREADS": "1"} if name in STATISTICAL else {}
    command = [sys.executable, "-m", "benchmarks", str(data.resolve()), name, "--measure"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | threads).returncode == 0


def write_tables(tables: dict[str, str]) -> None:
    text = DOC.read_text()
    for name, table in tables.items():
        place = re.search(rf"<!-- {re.escape(name)} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if place is None:
            raise click.ClickException(f"{DOC.name} has no place marked <!-- {name} -->.")
        text = f"{text[: place.start(1)]}{table}\n{text[place.end(1) :]}"
    DOC.write_text(text)


def _machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    versions = ", ".join(
        f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "streamlit", "gseapy")
    )
    processor = named[1] if named else platform.machine()
    return (
        f"Measured on {os.cpu_count()} cores ({processor}) with {memory:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}, {versions}."
    )


if __name__ == "__main__":
    main()
