"""Asking what only the user knows, and letting them overrule each of the reader's guesses."""

from collections.abc import Sequence

import streamlit as st

from arise_core.dashboard import uploads
from arise_core.dashboard.compare_inputs import compare_files
from arise_core.dashboard.data.form import BACKGROUND, SOURCE, Form
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import ChoiceNeeded
from arise_core.inputs import Inspection
from arise_core.inputs.columns.groups import ALL_ROWS
from arise_core.inputs.options import ABOUT, NO_COLUMN
from arise_core.inputs.problems import WhichContrast

_GUESS_ROWS = (
    ("gene_column", "species", "group_column"),
    ("effect_column", "effect_scale"),
    ("p_column", "padj_column", "p_scale"),
)


def ask(found: Inspection, form: Form) -> None:
    """The choices among sheets, comparisons and groups, then whatever stands in the way."""
    question = found.question
    offers = {
        "sheet": found.sheets,
        "contrast": found.contrasts,
        "group": found.groups,
        "gene_column": form.lists,
    }
    asked = question.option if question else None
    settled = {
        option: choices
        for option, choices in offers.items()
        if len(choices) > 1
        # While a question is open the reader only tries the first choice of those still to come.
        and (option in form.answers or asked in (None, "top"))
        and option != asked
    }
    if settled:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for option, choices in settled.items():
                # A column that was chosen by name decides the comparison, whichever was chosen before.
                is_overruled = option == "contrast" and "effect_column" in form.answers
                _choice(form, option, choices, found.guesses[option], shows_guess=is_overruled)
            if not isinstance(question, WhichContrast):
                _all_of_them("Compare all", form, *settled)
    if found.problem:
        show_error(found.problem)
    elif question and question.option == "top":
        _offer_exploratory_run(question, form)
    elif question:
        _question(question, form)


def guess_controls(found: Inspection, form: Form) -> None:
    asked = found.question.option if found.question else None
    unused = NO_COLUMN if found.genes else None
    for row in _GUESS_ROWS:
        for column, option in zip(st.columns(len(row)), row, strict=True):
            if option == asked or (option == "gene_column" and form.lists):
                continue
            guess = found.guesses[option]
            with column:
                if ABOUT[option].choices:
                    _choice(form, option, list(ABOUT[option].choices), guess)
                elif option == "gene_column":
                    _choice(form, option, found.columns, guess)
                else:
                    _choice(form, option, (*found.columns, NO_COLUMN), guess or unused)
    if overruled := [option for row in _GUESS_ROWS for option in row if option in form.answers]:
        st.button("Go back to the guesses", icon=":material/undo:", on_click=form.withdraw, args=overruled)


def _question(question: ChoiceNeeded, form: Form) -> None:
    option, choices = question.option, question.choices
    if option == "background_sheet":
        form.background_sheets = (st.session_state[BACKGROUND][1], choices)
    if option in ("p_column", "effect_column"):
        choices = (*choices, NO_COLUMN)
    with st.container(border=True):
        st.markdown(f":orange-badge[:material/help: Your choice]  \n**{plain(question.question)}**")
        if isinstance(question, WhichContrast):
            form.lists = choices if option == "gene_column" else form.lists
            with st.container(horizontal=True, vertical_alignment="bottom"):
                _choice(form, option, choices, None)
                _all_of_them("All of them", form, option)
        elif choices:
            _choice(form, option, choices, None)
        else:
            st.text_input(ABOUT[option].label, **form.bind(option, ""))


def _all_of_them(label: str, form: Form, *options: str) -> None:
    about = "Analyse each, and see them side by side on the Compare page."
    is_clicked = st.button(label, key="data.compare", icon=":material/compare_arrows:", help=about)
    if is_clicked and (source := uploads.kept(SOURCE)):
        compare_files([source], form.for_all(*options) | {"background": uploads.kept(BACKGROUND)})


def _offer_exploratory_run(question: ChoiceNeeded, form: Form) -> None:
    st.warning(plain(question.question), icon=":material/warning:")
    with st.container(horizontal=True):
        for size in map(int, question.choices):
            st.button(
                f"Explore the top {size}" if size <= 500 else f"Take all {size:,}",
                key=f"data.explore.{size}",
                on_click=form.answer,
                args=("top", size),
            )


def _choice(
    form: Form, option: str, choices: Sequence[str], guess: str | None, shows_guess: bool = False
) -> None:
    words = ABOUT[option].choices or (
        {NO_COLUMN: "None"} if option.endswith("_column") else {ALL_ROWS: "All rows, pooled as one list"}
    )
    value = guess if shows_guess else form.answers.get(option, guess)
    st.selectbox(
        ABOUT[option].label,
        list(dict.fromkeys([*choices, *filter(None, [value])])),
        format_func=lambda choice: words.get(choice, choice),
        placeholder="Choose…",
        **form.show(option, value),
    )
