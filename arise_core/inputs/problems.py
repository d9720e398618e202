"""The kinds of question and refusal that the reader's callers tell apart."""

from arise_core.errors import ChoiceNeeded, InputError


class WhichContrast(ChoiceNeeded):
    """The choices are sheets, groups, comparisons or lists, so that "all of them" is an answer too."""


class Unusable(InputError):
    """A refusal that some keywords of `read_genes` can lift. `advice` is the message without their flags."""

    def __init__(self, advice: str, *options: str) -> None:
        super().__init__(advice, *options)
        self.advice = advice
        self.options = options

    def __str__(self) -> str:
        flags = ", ".join("--" + option.replace("_", "-") for option in self.options)
        return f"{self.advice} (See {flags}.)" if flags else self.advice


class UnknownIds(Unusable):
    """The table has ids, but not of a supported kind. The user's own gene sets may still fit them."""


def without_flags(error: InputError) -> str:
    return error.advice if isinstance(error, Unusable) else str(error)
