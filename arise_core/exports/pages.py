"""The templates of the exported HTML pages."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from arise_core.plot.layout import FONT
from arise_core.stats.p_text import format_p


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("arise_core.exports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["p"] = format_p
    environment.globals["font"] = FONT
    return environment
