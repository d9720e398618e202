"""What a model's runs would cost. It needs their first selection, so that is kept between a page's reruns."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from arise_core.api import start
from arise_core.dashboard.data.model_panel import ModelChoice
from arise_core.dashboard.data.reading import heavy_work
from arise_core.dashboard.text import plain
from arise_core.errors import InputError
from arise_core.genesets.library import Library
from arise_core.inputs import GeneList
from arise_core.oracles.language.estimate import Workload, estimate
from arise_core.results.workload import workload


def show_estimate(
    choice: ModelChoice, lists: Iterable[GeneList], library: Library | None, keywords: dict[str, Any]
) -> None:
    # The spinner's place, so that the controls below it keep theirs.
    with st.container():
        if found := [kind for genes in lists for kind in _workload(genes, library, keywords, choice)]:
            st.caption(plain(estimate(choice.config, found).message))


@st.cache_resource(
    max_entries=200,
    ttl=900,
    hash_funcs={
        GeneList: lambda genes: hash((tuple(genes.up), tuple(genes.genes), tuple(genes.background))),
        Library: lambda library: hash(
            tuple((gene_set.name, len(gene_set.genes)) for gene_set in library.sets)
        ),
    },
    show_spinner="Estimating the cost…",
)
def _workload(
    genes: GeneList, library: Library | None, keywords: dict[str, Any], _choice: ModelChoice
) -> Workload:
    with heavy_work:
        try:
            return workload(start(genes, library, _choice.unconnected(), priors=None, **keywords).run)
        except InputError:
            # Such a run asks nothing. Starting it says why.
            return []
