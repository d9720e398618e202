"""The words of the course. What a lesson measures is in a module of its own."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Lesson:
    slug: str
    label: str
    title: str
    text: str
    task: str
    formula: str
    question: str
    answer: str


_WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LESSONS = tuple(Lesson(**entry) for entry in _WRITTEN["lessons"])
