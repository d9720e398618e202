"""Each lesson's controls. A function draws them, and gives the outcome that they select."""

from collections.abc import Callable

import streamlit as st

from arise_core.lessons import (
    asking_once,
    common_genes,
    cooccurrence,
    corruption,
    fooling,
    gene_evidence,
    one_cause,
    own_suggestion,
    referee,
    synthetic_study,
    synthetic_world,
    three_checks,
    world,
)
from arise_core.lessons.panels import Outcome

_ALL_SEEDS = "learn-all-seeds"


def _ask_once() -> Outcome:
    length = st.select_slider("Genes in the list", asking_once.LENGTHS, key="learn-length")
    return asking_once.compare(length)


def _genes() -> Outcome:
    genes = st.multiselect(
        "Genes in hand",
        world.pathway_genes(),
        gene_evidence.FIRST_GENES,
        max_selections=world.QUERY_SIZE,
        placeholder="Type a gene",
        key="learn-genes",
    )
    size = st.slider(
        "Genes in a question",
        1,
        world.QUERY_SIZE,
        2,
        help="For the similarities only. ARISE asks with 20.",
        key="learn-query-size",
    )
    return gene_evidence.weigh(genes, size)


def _graph() -> Outcome:
    source, target, most = cooccurrence.SOURCE, cooccurrence.TARGET, cooccurrence.MOST_COUNTS
    together = st.slider(f"{source} seen with the {target}", 0, most, key="learn-together")
    apart = st.slider(f"{source} seen without it", 0, most, key="learn-apart")
    steps = st.slider("Picks for the dominating set", 0, len(world.PATHWAYS), 1, key="learn-steps")
    draw = _presses("Draw the graph again", "learn-draw")
    return cooccurrence.observe(together, apart, steps, cooccurrence.FIRST_DRAW + draw)


def _experts() -> Outcome:
    name = st.radio("The world", list(referee.WORLDS), key="learn-world")
    forgiving = st.toggle(
        "The referee forgives",
        value=True,
        help=f"Each round, {referee.FIXED_SHARE:.0%} of the say is dealt out evenly again. The paper's "
        "referee never forgets.",
        key="learn-forgiving",
    )
    return referee.contest(name, forgiving=forgiving)


def _atoms() -> Outcome:
    faults = corruption.FAULTS
    return corruption.diagnose(
        st.radio("The simulated model", list(faults), captions=list(faults.values()), key="learn-fault")
    )


def _checks() -> Outcome:
    rounds, length = three_checks.ROUNDS, three_checks.LIST_LENGTH
    hits = st.slider(f"Times named in {rounds} rounds", 0, rounds, 5, key="learn-hits")
    percent = st.slider("Confidence in each answer", 5, 100, 85, 5, format="%d%%", key="learn-confidence")
    overlap = st.slider(
        f"Its genes in your list of {length}", 0, three_checks.MOST_GENES, 9, key="learn-overlap"
    )
    return three_checks.check(hits, percent / 100, overlap)


def _fool_it() -> Outcome:
    kind = st.radio("The list", ["Random genes", "Three pathways planted"], key="learn-list")
    off = {
        name
        for name, (label, meaning) in fooling.SWITCHES.items()
        if not st.toggle(label, value=True, help=meaning, key=f"learn-{name}")
    }
    seed = _presses("Draw another list", "learn-another")
    return fooling.duel(signal=kind != "Random genes", switched_off=off, seed=seed)


def _study() -> Outcome:
    everything = synthetic_world.SEEDS
    seeds = everything if st.session_state.get(_ALL_SEEDS) else synthetic_study.QUICK_SEEDS
    st.button(
        f"Run all {everything} seeds",
        type="primary",
        icon=":material/play_arrow:",
        disabled=seeds == everything,
        on_click=lambda: st.session_state.update({_ALL_SEEDS: True}),
        key="learn-run-all",
    )
    reading = st.radio("“Reaches 80%” means", synthetic_study.READINGS, key="learn-reading")
    ranking = st.radio(
        "Rank the arms by",
        synthetic_world.RANKINGS,
        captions=["As in the paper", "The share of looks that succeeded"],
        key="learn-ranking",
    )
    progress = st.empty()
    for seed in range(synthetic_world.seeds_played(), seeds):
        progress.progress(seed / seeds, f"Playing seed {seed + 1} of {seeds}")
        synthetic_world.recalls(seed)
    progress.empty()
    return synthetic_study.study(seeds, ranking, reading)


def _one_cause() -> Outcome:
    names = list(one_cause.CAUSES)
    causes = st.radio(
        "Planted in the list",
        range(1, len(names) + 1),
        format_func=lambda count: names[0] if count == 1 else f"and {names[count - 1].lower()}",
        key="learn-causes",
    )
    run, key = one_cause.planted_run(causes), f"learn-aside-{causes}"
    family = run.study.family
    aside = st.multiselect(
        "Set aside the genes of",
        run.tally.having("open").tolist(),
        format_func=family.names.__getitem__,
        placeholder="Pick a pathway",
        help="The significant pathways, strongest first.",
        key=key,
    )
    st.button(
        "Let ARISE choose",
        icon=":material/auto_awesome:",
        on_click=lambda: st.session_state.update({key: [family.index[chosen] for chosen in run.selected]}),
        key="learn-select",
    )
    return one_cause.set_aside(causes, aside)


def _every_experiment() -> Outcome:
    leaning = st.select_slider(
        "The lists favour genes that often change",
        list(common_genes.LEANINGS),
        "Clearly",
        key="learn-leaning",
    )
    planted = st.toggle(f"Plant {common_genes.PLANTED_GENES} genes of Hypoxia", key="learn-plant")
    return common_genes.run_experiments(leaning, planted)


def _themes() -> Outcome:
    stories = st.select_slider("Stories that the proposer knows", own_suggestion.STORIES, key="learn-stories")
    is_split = st.toggle("Split the list", help="Show half, and test on the other half.", key="learn-split")
    return own_suggestion.try_themes(
        stories, is_split, st.toggle("Plant a real theme", key="learn-real-theme")
    )


def _presses(label: str, key: str) -> int:
    """A button, and how often it has been pressed."""
    pressed = st.button(label, icon=":material/casino:", key=key)
    st.session_state[f"{key}-count"] = count = st.session_state.get(f"{key}-count", 0) + pressed
    return count


CONTROLS: dict[str, Callable[[], Outcome]] = {
    "ask-once": _ask_once,
    "genes": _genes,
    "graph": _graph,
    "experts": _experts,
    "atoms": _atoms,
    "checks": _checks,
    "fool-it": _fool_it,
    "study": _study,
    "one-cause": _one_cause,
    "every-experiment": _every_experiment,
    "themes": _themes,
}
