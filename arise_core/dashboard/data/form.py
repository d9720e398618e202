"""What the user has said about this tab's input. It outlives the widgets, and a new input clears it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

from arise_core.dashboard import uploads

if TYPE_CHECKING:
    from arise_core.inputs import Upload
    from arise_core.inputs.examples import Example

SOURCE, BACKGROUND = "data.source", "data.background"
_FORM = "data.form"
_COLUMNS = ("effect_column", "p_column", "padj_column", "effect_scale", "p_scale")
_NAMES = ("condition", "reference")
# Answers that no longer hold once another one changes. Consent to an exploratory run is one of them.
_DEPENDENTS = {
    "sheet": (
        "contrast",
        "group",
        "group_column",
        "species",
        "gene_column",
        *_COLUMNS,
        "top",
        "flip",
        *_NAMES,
    ),
    "contrast": (*_COLUMNS, "top", "flip", *_NAMES),
    "group": ("top", *_NAMES),
    "group_column": ("group", "contrast", "top", *_NAMES),
    "gene_column": ("top", *_NAMES),
    "effect_column": ("effect_scale", *_NAMES),
    "p_column": ("p_scale",),
}


@dataclass
class Form:
    # Keywords of `read_genes`, and the names of the conditions as "condition" and "reference".
    answers: dict[str, Any] = field(default_factory=dict)
    is_example: bool = False
    # The background file's name and its sheets, when it has several.
    background_sheets: tuple[str, tuple[str, ...]] = ("", ())
    # The columns of a table that has one list in each.
    lists: tuple[str, ...] = ()

    def answer(self, option: str, value: Any) -> None:
        if option == "flip" and self.is_example:
            # An example's names are known to be right, so they turn round with its sign.
            self.answers |= {"condition": self.answers["reference"], "reference": self.answers["condition"]}
        if option == "sheet":
            self.lists = ()
        stale = _DEPENDENTS.get(option, ())
        self.withdraw(*(name for name in stale if not (self.is_example and name in (*_NAMES, "flip"))))
        if value is None:
            self.withdraw(option)
        else:
            self.answers[option] = value

    def withdraw(self, *options: str) -> None:
        for option in options:
            self.answers.pop(option, None)

    def bind(self, option: str, default: Any) -> dict[str, Any]:
        """The keywords that make a widget show this answer, and change it. Emptied, it shows the default."""
        return self.show(option, self.answers.get(option, default))

    def show(self, option: str, value: Any) -> dict[str, Any]:
        """As `bind`, for a widget that shows what is in use, whatever the answer was."""
        key = f"data.{option}"
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        return {"key": key, "on_change": lambda: self.answer(option, st.session_state[key])}

    def for_all(self, *options: str) -> dict[str, Any]:
        """The reader's options for every choice of these options, so without what held for one of them."""
        stale = {"conditions", *options, *(name for option in options for name in _DEPENDENTS[option])}
        return {name: value for name, value in self.reader_options.items() if name not in stale}

    @property
    def reader_options(self) -> dict[str, Any]:
        options = dict(self.answers)
        first, second = (options.pop(name, "").strip() for name in _NAMES)
        if first or second:
            options["conditions"] = (first or "the other condition", second or "the other condition")
        return options


def lasting_choice(label: str, titles: dict[str, str], *, key: str, **options: Any) -> str:
    """A choice that stays for every input of this tab. Gives a key of `titles`."""
    choices = list(titles)
    return st.selectbox(
        label, choices, format_func=titles.__getitem__, key=key, persist_state="session", **options
    )


def current_form() -> Form:
    return st.session_state.setdefault(_FORM, Form())


def open_source(source: "Upload", form: Form | None = None) -> None:
    uploads.keep(SOURCE, source)
    uploads.forget(BACKGROUND)
    st.session_state[_FORM] = form or Form()


def open_example(example: "Example") -> None:
    names = dict(zip(_NAMES, example.conditions, strict=True))
    open_source(example_file(example), Form(names, is_example=True))


def example_file(example: "Example") -> "Upload":
    from arise_core.inputs import Upload

    return Upload(example.title, example.path.read_bytes())
