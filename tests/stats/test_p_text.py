import pytest

from arise_core.stats.p_text import format_p


@pytest.mark.parametrize(
    ("p", "text"),
    [(1.0, "1"), (0.0456, "0.046"), (1.234e-5, "1.2e-5"), (3e-120, "3.0e-120"), (0.0, "≤ 1e-300")],
)
def test_p_values_are_never_shown_as_zero(p, text):
    assert format_p(p) == text


def test_rounding_never_carries_a_value_across_its_level():
    assert [format_p(0.0502), format_p(0.0498), format_p(0.010004, 0.01)] == ["0.0502", "0.05", "0.010004"]
