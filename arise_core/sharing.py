"""What to take from a run to a colleague or a manuscript: files, paragraphs, and the case for one pathway."""

import os
from pathlib import Path

from arise_core.documents import write_file
from arise_core.errors import InputError
from arise_core.exports import methods
from arise_core.results.comparison import Comparison
from arise_core.results.explanation import Explanation
from arise_core.results.lookup import pathway_id
from arise_core.results.run import Run
from arise_core.text import paragraph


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

    page = comparison_html(result) if isinstance(result, Comparison) else report_html(_run(result))
    write_file(Path(path).expanduser(), page.encode())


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

    book = comparison_xlsx(result) if isinstance(result, Comparison) else results_xlsx(_run(result))
    write_file(Path(path).expanduser(), book)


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


def methods_paragraph(run: Run) -> str:
    """How the run was made, written from its own settings for a methods section.

    Parameters
    ----------
    run
        What `analyze` gives.

    Examples
    --------
    >>> print(methods_paragraph(run))
    """
    return methods.methods_paragraph(_run(run))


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


def _run(given: object) -> Run:
    if not isinstance(given, Run):
        raise InputError(
            f"This needs a run, not a {type(given).__name__}. Give what analyze(), load_run() or a loop's "
            "finish() returns, or one of a comparison's `runs`."
        )
    return given
