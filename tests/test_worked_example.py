"""The example of docs/python.md, run as it is written, and saving figures."""

import asyncio
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from arise_core import AriseError, save_figure
from arise_core.exports import figures
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import load_library
from tests.browser.harness import CHROMIUM

MANUAL = (Path(__file__).parents[1] / "docs" / "python.md").read_text()


@pytest.fixture
def chromium(monkeypatch):
    pytest.importorskip("kaleido")
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    monkeypatch.setenv("BROWSER_PATH", CHROMIUM)


def write_an_experiment():
    """Three against three, in which 40 hypoxia genes rise fourfold."""
    hypoxia = next(s for s in load_library("hallmark").sets if s.id == "HALLMARK_HYPOXIA").genes[:40]
    genes = list(dict.fromkeys([*hypoxia, *protein_coding()[::45]]))
    rng, treated = np.random.default_rng(0), np.arange(6) >= 3
    means = rng.lognormal(5, 1, len(genes))[:, None] * np.where(
        np.outer(np.isin(genes, hypoxia), treated), 4, 1
    )
    samples = [f"s{number}" for number in range(6)]
    pd.DataFrame(rng.negative_binomial(50, 50 / (50 + means)), genes, samples).to_csv("counts.csv")
    pd.DataFrame({"condition": np.where(treated, "treated", "control")}, samples).to_csv("samples.csv")


@pytest.mark.filterwarnings("default")
def test_the_worked_example_goes_from_counts_to_a_figure_and_a_paragraph(
    chromium, tmp_path, monkeypatch, capsys
):
    pytest.importorskip("pydeseq2")
    monkeypatch.chdir(tmp_path)
    # One process: starting PyDESeq2's workers takes longer than its work.
    monkeypatch.setattr("multiprocessing.cpu_count", lambda: 1)
    write_an_experiment()
    exec(re.search(r"## From PyDESeq2.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    paragraph = capsys.readouterr().out.strip().splitlines()[-1]
    assert "hypoxia" in paragraph.lower()
    assert "Hypoxia" in Path("pathways.svg").read_text()


def test_each_format_is_drawn_also_inside_a_notebooks_event_loop(chromium):
    async def cell():
        figure = go.Figure().add_bar(y=[1, 2]).update_layout(width=200, height=100)
        return figures.draw({"a.PNG": figure, "a.pdf": figure})

    files = asyncio.run(cell())
    assert files["a.pdf"].startswith(b"%PDF")
    assert files["a.PNG"].startswith(b"\x89PNG")
    assert int.from_bytes(files["a.PNG"][16:20]) == 3 * 200


def test_what_keeps_a_figure_from_being_saved_is_named(tmp_path, monkeypatch):
    with pytest.raises(AriseError, match=r"must end in \.svg"):
        save_figure(go.Figure(), tmp_path / "figure.jpeg")
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    with pytest.raises(AriseError, match=r"pip install '\.\[figures\]'"):
        save_figure(go.Figure(), tmp_path / "figure.svg")
    assert not list(tmp_path.iterdir())


def test_a_missing_browser_is_named(tmp_path, monkeypatch):
    pytest.importorskip("kaleido")
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "no-chrome"))
    with pytest.raises(AriseError, match="needs Chrome or Chromium"):
        save_figure(go.Figure(), tmp_path / "figure.svg")
