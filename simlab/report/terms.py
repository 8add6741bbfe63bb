"""The words that a reader may not know, each explained once, where it first appears."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from simlab.games.contract import Game

_OF_EVERY_GAME = {
    "skilled play": "simlab's own player makes each choice, weighing the odds as a practised player would",
    "matchup": "one set of characters, whose fight is played many times",
    "stall": "a fight that nobody can finish is a draw; where many are, the fight is said to stall",
    "seed": "the number that fixes the dice, so that the same study gives the same figures",
}


def _text(section: Mapping[str, Any]) -> str:
    charts = (chart[key] for chart in section["charts"] for key in ("title", "caption"))
    tables = (each for t in section["tables"] for each in (t.title, t.note, *t.cells, *t.cells.to_numpy().ravel()))
    return "\n".join(map(str, (section["title"], *section["findings"], *charts, *tables)))


def explained(games: Sequence[Game], sections: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    """The terms to explain under the summary, then in each section. In a term, # stands for any number."""
    left = {term: meaning for game in games for term, meaning in game.glossary.items()}
    left |= {term: meaning for term, meaning in _OF_EVERY_GAME.items() if term not in left}
    summary, found = "\n".join(section["findings"][0] for section in sections), []
    for text in summary, *map(_text, sections):
        uses = {term: re.search(r"\b" + re.escape(term).replace(r"\#", r"\d+"), text, re.IGNORECASE) for term in left}
        found.append({use[0] if "#" in term else term: left.pop(term) for term, use in uses.items() if use})
    return found
