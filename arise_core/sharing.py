"""What to take from a run to a colleague or a manuscript: files, paragraphs, and the case for one pathway."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from arise_core.documents import write_file
from arise_core.errors import InputError
from arise_core.exports import methods
from arise_core.results.comparison import Comparison
from arise_core.results.explanation import Explanation
from arise_core.results.lookup import pathway_id
from arise_core.results.run import Run
from arise_core.text import comparison as comparison_words
from arise_core.text import paragraph

_Made = TypeVar("_Made")


def save_report(result: Run | Comparison, path: str | os.PathLike[str]) -> None:
    """Write the report: one HTML file with the findings, figures and methods, which opens with no network.

    Parameters
    ----------
    result
        A run or a comparison.
    path
        The file to write.

    Examples
    --------
    >>> save_report(run, "report.html")
    """
    from arise_core.exports.comparison_files import comparison_html
    from arise_core.exports.report import report_html

    write_file(Path(path).expanduser(), _either(result, report_html, comparison_html).encode())


def save_workbook(result: Run | Comparison, path: str | os.PathLike[str]) -> None:
    """Write the Excel workbook: the pathways, the genes under your own ids, and the settings.

    Parameters
    ----------
    result
        A run or a comparison.
    path
        The file to write.

    Examples
    --------
    >>> save_workbook(run, "results.xlsx")
    """
    from arise_core.exports.comparison_files import comparison_xlsx
    from arise_core.exports.workbook import results_xlsx

    write_file(Path(path).expanduser(), _either(result, results_xlsx, comparison_xlsx))


def results_paragraph(run: Run) -> str:
    """What the run found, in a few sentences written from its numbers.

    Parameters
    ----------
    run
        What `analyze` gives.

    Examples
    --------
    >>> print(results_paragraph(run))
    """
    return paragraph.results_paragraph(_run(run))


def methods_paragraph(result: Run | Comparison) -> str:
    """How it was made, written from its own settings for a methods section.

    Parameters
    ----------
    result
        A run or a comparison.

    Examples
    --------
    >>> print(methods_paragraph(run))
    """
    return _either(result, methods.methods_paragraph, comparison_words.methods_paragraph)


def explain(run: Run, pathway: str | None = None) -> Explanation:
    """Why one pathway has its status, with the genes and the evidence behind it.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or its name. The default is the first call.

    Returns
    -------
    Explanation
        `row` is its row of the results, with the `reason`. `genes`, `taken_by` and `history` are DataFrames.

    Examples
    --------
    >>> why = explain(run, "Hypoxia")
    >>> why.row["reason"]
    >>> why.genes.query("chosen")
    """
    return _run(run).explain(pathway_id(run, pathway))


def _either(
    result: object, of_run: Callable[[Run], _Made], of_comparison: Callable[[Comparison], _Made]
) -> _Made:
    return of_comparison(result) if isinstance(result, Comparison) else of_run(_run(result))


def _run(given: object) -> Run:
    if not isinstance(given, Run):
        raise InputError(
            f"This needs a run, not a {type(given).__name__}. Give what analyze(), load_run() or a loop's "
            "finish() returns, or one of a comparison's `runs`."
        )
    return given
