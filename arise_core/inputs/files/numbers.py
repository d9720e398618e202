"""Numbers as R, Python, Excel and journals write them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MISSING_WORDS = ["na", "n/a", "n.a.", "nan", "-nan", "null", "none", "<na>", "nd", "n.d.", "missing"]
_SPREADSHEET_ERRORS = ["#N/A", "#NV", "#NUM!", "#VALUE!", "#DIV/0!", "#NAME?", "#REF!", "#NULL!"]
MISSING = frozenset(
    [
        "",
        "-",
        "--",
        "---",
        "–",
        "—",
        ".",
        "?",
        "NaN",
        "\\N",
        "1.#QNAN",
        "-1.#IND",
        "NA_real_",
        *_SPREADSHEET_ERRORS,
    ]
    + [spelled(word) for word in _MISSING_WORDS for spelled in (str.lower, str.upper, str.title)]
)
_MISSING_ARRAY = pa.array(sorted(MISSING))

_PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?)"
_GROUPED = r"[+-]?[1-9]\d{0,2}(?:[,.'’\xa0\u202f ]\d{3})+(?:[.,]\d+)?"
_NUMBER = re.compile(rf"{_PLAIN}|[+-]?\d*,\d+(?:e[+-]?\d+)?|{_GROUPED}", re.IGNORECASE | re.ASCII)
_SIGNS = str.maketrans("−–‐‑⁻－．⁰¹²³⁴⁵⁶⁷⁸⁹０１２３４５６７８９", "------." + "0123456789" * 2)
_TIMES_TEN = re.compile(r"\s*[x×*·]\s*10\^?(?=[+-]?\d)")
# What journals put around a number: "p = 0.01", "2.5-fold", "1.2 ± 0.3", "1.2 (0.9, 1.5)".
_WORDING = re.compile(
    r"^[pPqQ] ?(?=[=<>≤])|(?<=\d)(?: ?[x×]|[ -]fold| ?(?:±|\+/-).*| [(\[][-\d][^a-z]*[)\]])$"
)
_FORMULA = re.compile(r'="(.*)"')
_WORD = re.compile(r"[^\W\d_](?! ?[=<>≤])")
_SURELY_DECIMAL_COMMA = r"^-?0,\d"
_COMMA_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def _plain(cell: str) -> str:
    """Without typography: "< 2.2 × 10⁻¹⁶ ***" becomes "2.2e-16"."""
    cell = _FORMULA.sub(r"\1", cell).translate(_SIGNS).replace("∞", "inf").replace("1.#INF", "inf")
    cell = _WORDING.sub("", cell)
    cell = _TIMES_TEN.sub("e", cell.lstrip("<>≤≥=' ").rstrip("*% "))
    if cell.endswith("-"):
        return "-" + cell[:-1]
    return "-" + cell[1:-1] if cell.startswith("(") and cell.endswith(")") else cell


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or (not _WORD.match(cell) and _NUMBER.fullmatch(_plain(cell))))


def is_text(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def is_missing(cells: pa.Array) -> np.ndarray:
    return pc.is_in(cells, _MISSING_ARRAY).to_numpy(zero_copy_only=False)


def parse_numbers(cells: pa.Array, missing: np.ndarray) -> np.ndarray:
    """Floats, with NaN for whatever is missing or not a number."""
    present = pc.if_else(missing, None, cells) if missing.any() else cells
    if pc.any(pc.match_substring_regex(present[:2000], _SURELY_DECIMAL_COMMA)).as_py():
        present = pc.replace_substring(present, ",", ".")
    try:
        return present.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        written = cells.to_pylist()
    texts = [cell if _NUMBER.fullmatch(cell) else _plain(cell) for cell in written]
    decimal_comma = _has_decimal_comma(texts)
    values = np.array([_to_float(text, decimal_comma) for text in texts], dtype=float)
    return np.where([cell.endswith("%") for cell in written], values / 100, values)


def _has_decimal_comma(texts: list[str]) -> bool:
    """Only the rest of its column tells whether "1,234" is just over one or over a thousand."""
    with_comma = [text for text in texts if "," in text and _NUMBER.fullmatch(text)]
    if not all(_COMMA_THOUSANDS.fullmatch(text) for text in with_comma):
        return True
    has_point = any("." in text and _NUMBER.fullmatch(text) for text in texts)
    return bool(with_comma) and not has_point and all(text.count(",") == 1 for text in with_comma)


def _to_float(text: str, decimal_comma: bool) -> float:
    if not _NUMBER.fullmatch(text):
        return np.nan
    if "," in text:
        text = text.replace(".", "").replace(",", ".") if decimal_comma else text.replace(",", "")
    try:
        return float(re.sub(r"['’\s]", "", text))
    except ValueError:
        return np.nan
