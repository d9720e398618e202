"""Whole runs against a real, and really bad, model. docs/models.md says how to start its server."""

import os
import random

import pytest

from arise_core import analyze
from arise_core.genes.identifiers import protein_coding
from arise_core.oracles.language.config import ModelConfig

ADDRESS = os.environ.get("ARISE_TEST_LLAMA_URL")


@pytest.mark.skipif(not ADDRESS, reason="set ARISE_TEST_LLAMA_URL to a running llama-server")
def test_a_bad_models_replies_get_through_and_a_random_list_gets_no_call():
    genes = random.Random(0).sample(protein_coding(), 200)
    rounds = int(os.environ.get("ARISE_TEST_LLAMA_ROUNDS", 300))
    run = analyze(genes, oracle=ModelConfig(provider="local", base_url=ADDRESS), rounds=rounds)

    answers = [played.answer for played in run.rounds]
    passes = [done.answer for played in run.rounds for done in played.reverse]
    assert run.finished and run.usage.output_tokens > 0
    assert sum(answer.failure is None for answer in answers) > len(answers) / 2
    assert any(answer.named for answer in answers) and any(answer.genes for answer in passes)
    assert "enriched" not in set(run.results["status"])


@pytest.mark.skipif(not ADDRESS, reason="set ARISE_TEST_LLAMA_URL to a running llama-server")
def test_a_bad_models_themes_end_as_failed_or_untested():
    genes = random.Random(0).sample(protein_coding(), 200)
    run = analyze(genes, None, ModelConfig(provider="local", base_url=ADDRESS), themes=True)

    assert run.finished and run.study.themes.proposed
    assert set(run.results["status"]) <= {"not_enriched", "untested"}
