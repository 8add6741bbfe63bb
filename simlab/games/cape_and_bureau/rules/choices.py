"""What the book leaves to the players."""

from collections.abc import Iterator

from simlab.engine.decisions import decision, news
from simlab.games.cape_and_bureau.rules.state import Hero, Story


@news
def round_begins(arena: Story) -> None:
    """Before anyone rests or rolls."""


@decision
def call_for_rest(arena: Story, me: Hero) -> Iterator[bool]:
    yield False
    yield True


@decision
def team_up(arena: Story, me: Hero) -> Iterator[bool]:
    """Whether it is willing to work with others this round."""
    yield False
    yield True
