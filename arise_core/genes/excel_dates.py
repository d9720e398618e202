"""Gene symbols that a spreadsheet took for dates."""

import re
from datetime import date, timedelta

# Abbreviations in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = {
    **dict.fromkeys(["mar", "march", "mär", "mrz", "mars", "mrt", "maa"], 3),
    **dict.fromkeys(["sep", "sept", "september", "set"], 9),
    **dict.fromkeys(["dec", "december", "dez", "déc", "dic"], 12),
    **dict.fromkeys(["oct", "okt", "ott", "out"], 10),
    **{"feb": 2, "apr": 4, "nov": 11},
}
_DAY_FIRST = re.compile(r"(\d{1,2})(?:[-/. ]+)([^\W\d]{3,9})\.?(?:[-/. ]+(\d{2}|\d{4}))?")
_MONTH_FIRST = re.compile(r"([^\W\d]{3,9})\.?[-/ ](\d{1,2})")
_NUMERIC = re.compile(r"(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ t]0?0:00.*)?")
_SERIAL = re.compile(r"(3[6-9]\d{3}|4\d{4})(?:\.0)?")
_SERIAL_START = date(1899, 12, 30)


def symbols_behind_date(text: str) -> list[str] | None:
    """The symbols that could have become `text`, or None when it is not a date."""
    text = text.strip().lower()
    if found := _DAY_FIRST.fullmatch(text):
        return _symbols(_MONTHS[found[2]], int(found[1])) if found[2] in _MONTHS else None
    if found := _MONTH_FIRST.fullmatch(text):
        return _symbols(_MONTHS[found[1]], int(found[2])) if found[1] in _MONTHS else None
    if found := _NUMERIC.fullmatch(text):
        first, second, third = map(int, found.groups())
        if len(found[1]) == 4:
            return _symbols(second, third, year=first)
        return sorted({*_symbols(first, second, year=third), *_symbols(second, first, year=third)})
    if found := _SERIAL.fullmatch(text):
        day = _SERIAL_START + timedelta(days=int(found[1]))
        return _symbols(day.month, day.day, year=day.year) or None
    return None


def _symbols(month: int, number: int, year: int = 0) -> list[str]:
    if month == 3 and 1 <= number <= 11:
        symbols = [f"MARCH{number}", f"MARC{number}"] if number <= 2 else [f"MARCH{number}"]
    elif month == 9 and 1 <= number <= 15:
        symbols = ["SEP15" if number == 15 else f"SEPT{number}"]
    else:
        return ["DEC1"] if (month, number) == (12, 1) else []
    # Some locales read SEPT9 as September 2009, and store the first day of that month.
    if number == 1 and 2002 <= year <= 2015:
        symbols += _symbols(month, year - 2000)
    return symbols
