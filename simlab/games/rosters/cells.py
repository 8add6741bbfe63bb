"""One cell of a roster, as people type it: its value, or advice that fits it."""

import datetime
import re
from typing import Any

from simlab.errors import InputError, quoted
from simlab.games.contract import Column
from simlab.games.rosters.spreadsheets import Unsaved
from simlab.games.tables import plain

FORMULA = re.compile(r"'*[=+\-@\t\r]")
REMARK = re.compile(r"(?<=\d) ?(\([^()]*\)|\[[^][]*\])$")
"""As in "12 (natural armor)"."""
DICE = re.compile(r"(?i)\d*d\d+( ?[+-] ?\d+)?")
_NOTED_ROLL = re.compile(r"\d+ ?\(([^()]+)\)\D*|([^()]+?) ?\([^()\d]*\)")
"""As in "7 (2d6)" and "2d6 (fire)"."""
_WHOLE = re.compile(r"([+-]?\d{1,18})([.,](0{0,2}|0{4,}))?")  # 1.000 may be a thousand
_ERROR = re.compile(r"#(N/A|[A-Z][A-Z/0_]+[!?]|GETTING_DATA)|Err:\d{3}")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,. '\u2019])\d{3}(\1\d{3})*")
_NO_NUMBER = {
    DICE.pattern: "a roll of dice",
    r"\d+ ?/ ?\d+|[¼½¾⅛]|[+-]?\d*[.,]\d+": "a fraction",
    r"(?i)[-\u2013\u2014?]+|n/?a|none|null|nan": "a mark for no value",
    r".*\d\D+\d.*": "more than one number",
}


class BrokenCell(InputError):
    """One that the spreadsheet itself has no value for."""


def text_in(cell: Any) -> str:
    return "" if cell is None else " ".join((cell if type(cell) is str else str(plain(cell))).split())


def _number(cell: Any, text: str, column: Column, separator: str | None) -> int:
    bare = REMARK.sub("", text).replace("\u2212", "-").replace("\u2013", "-")
    if column.is_die and (found := re.fullmatch(r"(?i)1?d(\d+)", bare)):
        bare = found[1]
    if isinstance(cell, str) and (found := _THOUSANDS.fullmatch(bare)):
        if found[1] == "." or (found[1] == "," and separator != ","):  # it may be a decimal mark
            raise InputError(f"{quoted(text)} may be thousands or a fraction", fix="write the digits alone")
        bare = bare.replace(found[1], "")
    if found := _WHOLE.fullmatch(bare):
        return int(found[1])
    if re.fullmatch(r"[+-]?\d\.\d+E\+\d\d", bare) and float(bare).is_integer():  # a spreadsheet's scientific format
        return int(float(bare))
    if isinstance(cell, (datetime.date, datetime.time)):
        raise InputError(f"the spreadsheet has made it a date, {text}", fix="type a whole number there")
    what = next((f", which is {name}" for form, name in _NO_NUMBER.items() if re.fullmatch(form, text)), "")
    raise InputError(
        f"got {quoted(text)}{what}", fix="give the sides of one die" if column.is_die else "give one whole number"
    )


def value_of(cell: Any, column: Column, separator: str | None = None) -> Any:
    """None for an empty cell. `separator` is that of its file, if that is CSV."""
    if not (text := text_in(cell)):
        return None
    if column.kind == "number" and len(text) < 10 and text.isdecimal():  # most are
        return int(text)
    if isinstance(cell, Unsaved):
        fix = "open the workbook in a spreadsheet program, and save it"
        raise BrokenCell(f"holds the formula {quoted(text)}, with no saved result", fix=fix)
    if _ERROR.fullmatch(text):
        raise BrokenCell(f"holds the error {text}", fix="mend its formula")
    text = str(plain(cell)).strip() if column.kind == "name" else text
    text = text[1:] if text.startswith("'") and FORMULA.match(text) else text
    if column.kind == "name":
        return text
    if column.kind == "number":
        return _number(cell, text, column, separator)
    if column.kind == "flag":
        for flag, words in (True, ("true", "yes", "y", "1")), (False, ("false", "no", "n", "0")):
            if text.lower() in words:
                return flag
        raise InputError(f"got {quoted(text)}", fix="give true or false")
    if (found := _NOTED_ROLL.fullmatch(text)) and DICE.search(roll := found[1] or found[2]) and column.takes(roll):
        return roll
    found = _WHOLE.fullmatch(REMARK.sub("", text))
    return int(found[1]) if found else {"true": True, "false": False}.get(text.lower(), text)
