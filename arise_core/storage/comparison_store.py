"""Comparisons on disk, saved as they go.

Each has a folder with the documents of its saved form, a `summary.json`, and a store of its own for its runs.
A comparison's id ends in 0000, and its runs' ids have their contrast's place there instead.
"""

import gzip
import re
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

from arise_core.documents import read_file, write_file
from arise_core.errors import InputError
from arise_core.storage.store import RunLog, RunStore, SaveError, Summary

if TYPE_CHECKING:
    from arise_core.results.comparison import Comparison
    from arise_core.results.run import Run

_ID = re.compile(r"[0-9a-f]{16}")
_PLACE_DIGITS = 4
_SUMMARY = "summary.json"


class ComparisonSummary(Summary):
    contrasts: int = 0
    settled: int = 0
    names: tuple[str, ...] = ()


def run_id_of(comparison_id: str, number: int) -> str:
    """`number` is the contrast's position, from 0."""
    return f"{comparison_id[:-_PLACE_DIGITS]}{number + 1:0{_PLACE_DIGITS}x}"


class ComparisonStore(RunStore):
    """Names, deletes and restores a comparison as `RunStore` does a run."""

    first_file = "comparison.json.gz"
    summary_type = ComparisonSummary

    def add(self, comparison: "Comparison") -> str:
        from arise_core.storage.comparisons import documents_of

        comparison_id = secrets.token_hex(6) + "0" * _PLACE_DIGITS
        for number, contrast in enumerate(comparison.contrasts):
            if contrast.run:
                self.new_run_log(comparison_id, number).save(contrast.run)
        for name, data in documents_of(comparison):
            self._write(comparison_id, f"{name}.gz", gzip.compress(data, compresslevel=1))
        self.note_progress(comparison_id, comparison)
        return comparison_id

    def note_progress(self, comparison_id: str, comparison: "Comparison") -> None:
        """The runs save themselves. This saves what a list shows, and which contrasts can have no run."""
        from arise_core.storage.comparisons import dump_head

        summary = ComparisonSummary(
            id=comparison_id,
            source=comparison.source,
            library=comparison.recipe.library.title,
            oracle=comparison.recipe.oracle.label,
            finished=comparison.finished,
            exploratory=any(run.exploratory for run in comparison.runs.values()),
            names=tuple(contrast.name for contrast in comparison.contrasts),
            contrasts=len(comparison.contrasts),
            settled=len(comparison.contrasts) - len(comparison.unsettled),
        )
        self._write(comparison_id, self.first_file, gzip.compress(dump_head(comparison)))
        self._write(comparison_id, _SUMMARY, summary.model_dump_json().encode())

    def load(self, comparison_id: str, open_run: "Callable[[str], Run]") -> "Comparison":
        from arise_core.storage.comparisons import assemble

        if self.holding(comparison_id) != comparison_id:
            raise InputError(
                "There is no saved comparison at this address. It may have been deleted, or made elsewhere."
            )
        runs = self.runs_of(comparison_id)

        def read(name: str) -> bytes | None:
            path = self.folder / comparison_id / f"{name}.gz"
            return read_file(path) if path.exists() else None

        def run_at(place: int) -> "Run | None":
            run_id = run_id_of(comparison_id, place - 1)
            return open_run(run_id) if runs.has(run_id) else None

        return assemble("This comparison", read, run_at)

    def holding(self, run_id: str) -> str | None:
        """The id of the comparison that this run is part of."""
        comparison_id = run_id[:-_PLACE_DIGITS] + "0" * _PLACE_DIGITS
        return comparison_id if _ID.fullmatch(run_id) and self.has(comparison_id) else None

    def contrast_name(self, run_id: str) -> str:
        """That of a run which is part of a comparison. Empty if the summary is damaged."""
        try:
            summary = (self.folder / str(self.holding(run_id)) / _SUMMARY).read_bytes()
            return ComparisonSummary.model_validate_json(summary).names[int(run_id[-_PLACE_DIGITS:], 16) - 1]
        except (OSError, ValueError, IndexError):
            return ""

    def runs_of(self, comparison_id: str) -> RunStore:
        return RunStore(self.folder / comparison_id / "runs")

    def new_run_log(self, comparison_id: str, number: int) -> RunLog:
        return RunLog(self.runs_of(comparison_id).folder / run_id_of(comparison_id, number))

    def _write(self, comparison_id: str, name: str, data: bytes) -> None:
        try:
            write_file(self.folder / comparison_id / name, data)
        except InputError as error:
            cause = getattr(error.__context__, "strerror", None) or "the disk refused it"
            raise SaveError(
                f"This comparison cannot be saved ({cause}). Free some space, then try again."
            ) from None
