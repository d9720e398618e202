"""The templates of the exported HTML pages."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from arise_core.charts.findings import format_p
from arise_core.charts.layout import FONT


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
