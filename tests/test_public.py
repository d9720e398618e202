"""What a notebook user meets: the exported names, their help, and the summaries."""

import inspect
import pkgutil
import re
from pathlib import Path

import openpyxl
import plotly.graph_objects as go
import pytest

import arise_core
from arise_core import AriseError, analyze, compare, explain, plot, read_genes, resume, save_run, start
from tests.regulators import planted

MARKUP = "<img src=x> Signal"
SETS = {MARKUP: planted.GENES[1:60:3], "Second": planted.GENES[100:160:3], "Quiet": planted.GENES[500:540]}
FIGURES = {name: getattr(plot, name) for name in plot.__all__}
EXPORTS = {name: getattr(arise_core, name) for name in arise_core.__all__}
FUNCTIONS = {name: found for name, found in EXPORTS.items() if inspect.isfunction(found)}
FUNCTIONS |= {f"plot.{name}": figure for name, figure in FIGURES.items()}
MANUAL = (Path(__file__).parents[1] / "docs" / "python.md").read_text()


@pytest.fixture(scope="module")
def run():
    return analyze(planted.genes(), SETS, regulators=planted.network())


def takes_comparison(figure):
    return next(iter(inspect.signature(figure).parameters)) == "comparison"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_explains_each_option_and_is_in_the_manual(name):
    function = FUNCTIONS[name]
    _, _, rest = inspect.getdoc(function).partition("\nParameters\n----------\n")
    described, _, example = rest.partition("\nExamples\n--------\n")
    named = {word for line in re.findall(r"^\S[^:\n]*", described, re.M) for word in re.findall(r"\w+", line)}
    assert set(inspect.signature(function).parameters) <= named
    assert f"{name}(" in example
    assert re.search(rf"`(plot\.)?{name.removeprefix('plot.')}[(`]", MANUAL)


def test_no_module_hides_a_figure():
    assert not {module.name for module in pkgutil.iter_modules(plot.__path__)} & set(FIGURES)


@pytest.mark.parametrize("name", [name for name in FIGURES if not takes_comparison(FIGURES[name])])
def test_a_figure_needs_only_a_run_even_one_with_nothing_to_show(name, run):
    figure = FIGURES[name](run)
    assert isinstance(figure, go.Figure)
    assert figure.data
    nothing = analyze(planted.GENES[1000:1030], SETS)
    assert isinstance(FIGURES[name](nothing, dark=True), go.Figure)
    with pytest.raises(AriseError, match="not a DataFrame"):
        FIGURES[name](run.results)


def test_a_comparison_has_its_figures_files_and_summary(run, tmp_path):
    lists = {MARKUP: planted.genes(), "reversed": read_genes(planted.table(1), flip=True)}
    both = compare(lists, SETS, regulators=planted.network())
    for figure in filter(takes_comparison, FIGURES.values()):
        assert figure(both).data
        with pytest.raises(AriseError, match="takes a comparison, not a Run"):
            figure(run)
    with pytest.raises(AriseError, match="takes a run, not a Comparison"):
        plot.graph(both)
    arise_core.save_report(both, tmp_path / "report.html")
    arise_core.save_workbook(both, tmp_path / "both.xlsx")
    assert "reversed" in (tmp_path / "report.html").read_text()
    assert "reversed" in str(list(openpyxl.load_workbook(tmp_path / "both.xlsx").worksheets[0].values))
    assert "reversed" in both._repr_html_()
    assert "<img" not in both._repr_html_()


def test_a_pathway_is_explained_by_its_name_or_id(run):
    assert explain(run).row["pathway"] == run.calls["pathway"].iloc[0]
    why = explain(run, "second")
    assert why.row["status"] == "enriched"
    assert set(why.genes["gene"]) == set(SETS["Second"])
    with pytest.raises(AriseError, match="Close names: Second"):
        explain(run, "secnod")


def test_the_report_workbook_and_paragraphs_come_from_a_run(run, tmp_path):
    arise_core.save_report(run, tmp_path / "new" / "report.html")
    arise_core.save_workbook(run, str(tmp_path / "results.xlsx"))
    assert "Second" in (tmp_path / "new" / "report.html").read_text()
    pathways = openpyxl.load_workbook(tmp_path / "results.xlsx")["Pathways"]
    assert pathways.max_row == len(SETS) + 1
    assert "Second" in arise_core.results_paragraph(run)
    assert "Benjamini" in arise_core.methods_paragraph(run)
    with pytest.raises(AriseError, match="needs a run"):
        arise_core.save_report(run.results, tmp_path / "table.html")


def test_a_saved_run_resumes_to_the_same_end(run, tmp_path):
    loop = start(planted.genes(), SETS, regulators=planted.network())
    loop.step()
    save_run(loop.run, tmp_path / "run.json")
    resumed = resume(tmp_path / "run.json").finish()
    assert not loop.run.finished
    assert resumed.results.equals(run.results)
    assert resumed.study.regulators == run.study.regulators


def test_jupyter_gets_a_short_summary_in_which_names_stay_text(run):
    shown = run._repr_html_()
    assert "2 of 3 pathways enriched" in shown
    assert "STAT1 activated, MYC inhibited" in shown
    assert "&lt;img" in shown
    assert "<img" not in shown
    for genes in (planted.genes(), read_genes(planted.GENES[:500])):
        shown = genes._repr_html_()
        assert f"{len(genes.genes)} of {len(genes.table):,} genes" in shown
        assert genes.genes[0] in shown
        assert len(shown) < 4000
