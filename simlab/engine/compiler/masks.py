"""Keep masks in vector registers on CPUs that have no mask registers.

There, LLVM carries a mask from one basic block to the next as 64 separate bytes, which takes about half of a
kernel's time. So after optimising, each mask gets a 16-bit twin, and other blocks compare that with zero.
"""

import re

from simlab.engine.lanes import WIDTH

_MASK, _TWIN = f"<{WIDTH} x i1>", f"<{WIDTH} x i16>"
_VALUE = re.compile(r'%(?:"[^"]*"|[-\w.$]+)')
_MAKES_MASK = re.compile(
    rf"  ({_VALUE.pattern}) = (?:[if]cmp [a-z ]+<{WIDTH} x |.* to {_MASK}$|select [^,]*, {_MASK}"
    rf"|(?:and|or|or disjoint|xor|phi|freeze|load|shufflevector|insertelement) {_MASK})"
)


def _renamed(value: str, ending: str) -> str:
    return f'{value[:-1]}.{ending}"' if value.endswith('"') else f"{value}.{ending}"


def _twin_phi(line: str, masks: set[str]) -> str:
    line = _VALUE.sub(lambda value: _renamed(value[0], "twin") if value[0] in masks else value[0], line)
    return line.replace(_MASK, _TWIN).replace("i1 true", "i16 -1").replace("i1 false", "i16 0")


def _block(block: str, number: int, masks: set[str]) -> str:
    lines: list[str] = []
    at_hand: dict[str, str] = {}

    def local(found: re.Match[str]) -> str:
        value = found[0]
        if value in masks and value not in at_hand:
            at_hand[value] = _renamed(value, f"in{number}")
            lines.append(f"  {at_hand[value]} = icmp slt {_TWIN} {_renamed(value, 'twin')}, zeroinitializer")
        return at_hand.get(value, value)

    for line in block.split("\n"):
        if f" = phi {_MASK}" in line:
            lines.append(_twin_phi(line, masks))
        elif made := _MAKES_MASK.match(line):
            at_hand[made[1]] = made[1]
            lines.append(_VALUE.sub(local, line))
            lines.append(f"  {_renamed(made[1], 'twin')} = sext {_MASK} {made[1]} to {_TWIN}")
        else:
            lines.append(_VALUE.sub(local, line))
    return "\n".join(lines)


def _function(found: re.Match[str]) -> str:
    if _MASK not in found[0]:
        return found[0]
    # Numbered values and labels must come in order, so give them names.
    text = re.sub(r"(?m)^(\d+):", r"n.\1:", re.sub(r"%(\d+)\b", r"%n.\1", found[0]))
    masks = {made[1] for line in text.split("\n") if (made := _MAKES_MASK.match(line))}
    return "\n\n".join(_block(block, number, masks) for number, block in enumerate(text.split("\n\n")))


def with_wide_masks(module: str) -> str:
    """The same module, as LLVM's text."""
    return re.sub(r"(?ms)^define .*?^}$", _function, module)
