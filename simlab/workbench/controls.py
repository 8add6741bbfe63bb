"""One control for one value."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from nicegui import ui

from simlab.workbench.fields import Field, text_of, value_of

type Control = ui.input | ui.select | ui.switch
type Change = Callable[[Any], None]


def icon_button(icon: str, label: str, action: Callable[[], Any]) -> ui.button:
    button = ui.button(icon=icon, on_click=action, color=None).props("flat round dense")
    button.props.update({"aria-label": label, "title": label})
    return button


def boxed[C: ui.element](control: C) -> C:
    return control.props("outlined dense stack-label hide-bottom-space no-error-icon")


def _typed(field: Field, value: Any, change: Change) -> ui.input:
    box = ui.input(value=text_of(value), on_change=lambda event: change(value_of(field, event.value or "")))
    box.props["maxlength"] = 1_000

    def step(by: int) -> None:
        number = value_of(field, box.value or box.props.get("placeholder") or "0")
        if isinstance(number, int) and number != (field.most if by > 0 else field.least):
            box.value = str(number + by)

    if field.kind == "number":
        box.on("keydown.up.prevent", lambda: step(1), []).on("keydown.down.prevent", lambda: step(-1), [])
    return boxed(box)


def _counted(words: Sequence[str]) -> list[tuple[str, int]]:
    """Each with the number of times that it came before."""
    return [(word, words[:k].count(word)) for k, word in enumerate(words)]


def _several(choices: Sequence[str], words: Sequence[str], change: Change) -> ui.select:
    """A word that is picked is offered again at the end, since some lists take it twice."""
    offered = dict.fromkeys(_counted(choices))

    def options(picked: Sequence[str]) -> dict[int, str]:
        offered.update(dict.fromkeys([*_counted(picked), *Counter(picked).items()]))
        return {k: f"{word} again" if times else word for k, (word, times) in enumerate(offered)}

    def changed() -> None:
        picked = [list(offered)[k][0] for k in box.value]
        box.set_options(options(picked))
        change(picked or None)

    box = ui.select(options(words), multiple=True, value=[list(offered).index(each) for each in _counted(words)])
    return boxed(box.on_value_change(changed).props("use-chips options-dense"))


def _one(choices: Sequence[str], value: Any, usual: Any, change: Change) -> ui.select:
    def show(otherwise: str) -> None:
        box.classes(replace="unstated" if box.value is None else "")
        box.props["display-value"] = otherwise if box.value is None else text_of(box.value)

    def changed() -> None:
        show(text_of(usual))
        change(box.value)

    word = None if isinstance(value, dict) else value
    options = list(dict.fromkeys([*choices, *([] if word is None else [word])]))
    box = ui.select(options, value=word, clearable=True, on_change=changed)
    show("in detail" if isinstance(value, dict) else text_of(usual))
    return boxed(box.props("options-dense"))


def control(field: Field, value: Any, usual: Any, choices: Sequence[str], change: Change) -> Control:
    """`usual` is what an empty field stands for."""
    if field.kind == "flag":
        return ui.switch(value=bool(usual if value is None else value)).on_value_change(
            lambda event: change(None if event.value == usual else event.value)
        )
    if choices and field.kind == "words":
        return _several(
            choices, (usual if value is None else value) or [], lambda words: change(words or ([] if usual else None))
        )
    if choices:
        return _one(choices, value, usual, change)
    typed = _typed(field, None if isinstance(value, dict) and field.model else value, change)
    typed.props["placeholder"] = text_of(usual)
    return typed
