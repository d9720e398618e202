"""Colours and type, light and dark. The browser's own setting picks one."""

from pathlib import Path

import streamlit as st

_HERE = Path(__file__).parent
ICON = _HERE / "icon.svg"

_COMMON = {
    "baseFontSize": 15,
    "baseRadius": "0.5rem",
    "headingFontSizes": ["1.9rem", "1.4rem", "1.15rem", "1rem", "0.95rem", "0.9rem"],
    "headingFontWeights": [700, 650, 600, 600, 600, 600],
    "metricValueFontSize": "1.6rem",
    "metricValueFontWeight": 600,
    "linkUnderline": False,
    "showWidgetBorder": True,
}
_LIGHT = {
    "primaryColor": "#0B7A75",
    "backgroundColor": "#FFFFFF",
    "secondaryBackgroundColor": "#F4F6F8",
    "textColor": "#1B2430",
    "borderColor": "#DDE2E8",
    "linkColor": "#0B6E99",
    "grayColor": "#8A94A3",
    "grayTextColor": "#5F6B7A",
}
_DARK = {
    "primaryColor": "#1A9C94",
    "backgroundColor": "#11161D",
    "secondaryBackgroundColor": "#1B222C",
    "textColor": "#E6EAF0",
    "borderColor": "#2E3845",
    "linkColor": "#6CC4E8",
    "grayColor": "#7B8696",
    "grayTextColor": "#9FA9B7",
}
THEME_OPTIONS = {
    f"{section}.{name}": value
    for section, options in (("theme", _COMMON), ("theme.light", _LIGHT), ("theme.dark", _DARK))
    for name, value in options.items()
}
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.25rem 2.25rem 3rem; max-width: 1560px; }
[data-testid="stHeader"] { border-bottom: 1px solid rgba(128, 140, 155, 0.25); }
[data-testid="stHeaderActionElements"] > a { display: none; }
.st-key-run-header [data-testid="stAlertContainer"] { padding: 6px 12px; }
.st-key-data-heading { padding: 0.75rem 0 0.5rem; }
/* White text needs the light theme's deeper teal. The dark theme's is for text and lines on the page. */
button[kind^="primary"]:enabled, .stMultiSelect [data-tag] { background: #0B7A75; border-color: #0B7A75; }
button[kind^="primary"]:enabled:is(:hover, :focus-visible) { background: #08615D; border-color: #08615D; }
@media (max-width: 640px) { [data-testid="stMainBlockContainer"] { padding-inline: 0.75rem; } }
</style>"""


def apply_theme() -> None:
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_STYLE)
