"""Which genes enter the list, what "up" means, and the background."""

import streamlit as st

from arise_core.dashboard import uploads
from arise_core.dashboard.data.form import BACKGROUND, Form
from arise_core.inputs import Inspection, Upload
from arise_core.inputs.options import ABOUT, Options

_USUAL_TOP = 500
_THRESHOLDS = ("padj", "min_lfc", "direction", "top", "max_genes", "flip")


def thresholds(found: Inspection | None, form: Form) -> None:
    """Only the controls that this input has the columns for, and any that the user has already set."""
    guesses, genes = (found.guesses, found.genes) if found else ({}, None)
    has_p = bool(guesses.get("p_column") or guesses.get("padj_column"))
    has_effect = bool(guesses.get("effect_column"))
    is_ranked = has_p or has_effect or bool(genes and genes.table["statistic"].notna().any())
    has_fold_changes = bool(genes.table["log2fc"].notna().any()) if genes else has_effect
    has_direction = bool(genes.up or genes.down) if genes else has_effect
    if not (is_ranked or has_direction or form.answers.keys() & _THRESHOLDS):
        st.caption("All listed genes are used." if genes else "The thresholds appear once the data is read.")
        return

    # With no value of its own, a box that is emptied gives None rather than its least value.
    first, second = st.columns(2)
    if "top" in form.answers:
        first.number_input(ABOUT["top"].label, 1, value=None, step=50, **form.bind("top", _USUAL_TOP))
    elif has_p:
        padj = form.bind("padj", Options.padj)
        first.number_input(ABOUT["padj"].label, 1e-300, 1.0, value=None, step=0.01, format="%g", **padj)
    if has_fold_changes or form.answers.get("min_lfc"):
        (second if has_p or "top" in form.answers else first).number_input(
            ABOUT["min_lfc"].label,
            0.0,
            value=None,
            step=0.5,
            format="%g",
            help="Either way: 1 keeps the genes that at least doubled or halved.",
            **form.bind("min_lfc", Options.min_lfc),
        )
    has_direction = has_direction or "direction" in form.answers
    first, second = st.columns(2)
    if has_direction:
        words = ABOUT["direction"].choices
        first.selectbox(
            ABOUT["direction"].label,
            list(words),
            format_func=words.__getitem__,
            **form.bind("direction", Options.direction),
        )
    if is_ranked and "top" not in form.answers:
        (second if has_direction else first).selectbox(
            ABOUT["max_genes"].label,
            (250, 500, Options.max_genes, 2000, 0),
            format_func=lambda cap: f"{cap:,} genes" if cap else "No cap",
            help="When more genes pass, the strongest are kept. A very long list buries the main biology."
            + " A ranking also gives at most a tenth of its genes each way." * (not has_p),
            **form.bind("max_genes", Options.max_genes),
        )
    _switch_rule(form, has_p)
    if has_direction or form.answers.get("flip"):
        _conditions(form, genes.conditions if genes else None)


def background_control(form: Form) -> Upload | None:
    with st.expander("Your own background", expanded=BACKGROUND in st.session_state):
        background = uploads.kept_upload(
            ABOUT["background"].label,
            key=BACKGROUND,
            help="A whole table is its own background. Give one for a plain list or a table of hits only.",
        )
        digest, sheets = form.background_sheets
        if background is None or digest != st.session_state[BACKGROUND][1]:
            form.withdraw("background_sheet")
        elif "background_sheet" in form.answers:
            st.selectbox("Sheet", sheets, **form.bind("background_sheet", None))
    return background


def _switch_rule(form: Form, has_p: bool) -> None:
    if "top" in form.answers:
        back = "Choose by significance instead" if has_p else "Take the usual number instead"
        st.button(back, type="tertiary", icon=":material/swap_horiz:", on_click=form.withdraw, args=("top",))
    else:
        st.button(
            "Take a fixed number of genes instead",
            type="tertiary",
            icon=":material/swap_horiz:",
            help="The strongest genes, significant or not. Exploratory unless all are significant.",
            on_click=form.answer,
            args=("top", _USUAL_TOP),
        )


def _conditions(form: Form, known: tuple[str, str] | None) -> None:
    first, second = st.columns(2)
    examples = known or ("such as treated", "such as control")
    first.text_input(
        ABOUT["conditions"].label, placeholder=examples[0], max_chars=60, **form.bind("condition", "")
    )
    second.text_input("than in", placeholder=examples[1], max_chars=60, **form.bind("reference", ""))
    st.toggle(
        ABOUT["flip"].label,
        help="Swaps up and down. Use it when your table compares the two conditions the other way round.",
        **form.bind("flip", False),
    )
