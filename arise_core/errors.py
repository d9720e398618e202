"""Errors whose message is written for the user: it names the cause and the fix."""

from collections.abc import Sequence
from functools import partial
from typing import Any


class AriseError(Exception):
    """Something that the user can put right. Shown as a message, never as a traceback."""


class InputError(AriseError, ValueError):
    """A file, list, library or setting that cannot be used."""


class ChoiceNeeded(AriseError):
    """The input can be read in more than one way, and only the user knows which is meant.

    `option` is the keyword of `read_genes` that settles it, and `choices` are its possible values.
    """

    def __init__(self, question: str, *, option: str, choices: Sequence[str] = ()) -> None:
        self.question = question
        self.option = option
        self.choices = tuple(choices)
        self.flag = "--" + option.replace("_", "-")
        super().__init__(f"{question} Choose with {self.flag} (in Python, {option}=).")

    def __reduce__(self) -> tuple[Any, ...]:
        """A process pool pickles what a worker raises."""
        return partial(type(self), option=self.option, choices=self.choices), (self.question,), self.__dict__


class OracleError(AriseError):
    """The oracle cannot go on for now. The run pauses, and can resume once the cause is fixed."""


class Stopped(AriseError):
    """The user stopped the run while the oracle was working."""
