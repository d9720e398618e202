import runpy
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "docs" / "example_stepping.py"


def test_the_example_steps_to_the_pathways_behind_its_genes(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE)])
    runpy.run_path(str(EXAMPLE))
    printed = capsys.readouterr().out
    assert printed.startswith("Round 1: drawn for HALLMARK_")
    assert "HALLMARK_HYPOXIA is now enriched" in printed
    assert "Interferon alpha response" in printed
