"""The words of `tactics`, as a sheet numbers them."""

TARGETS = ("weakest", "strongest", "first", "random")
WEAKEST, STRONGEST, FIRST, RANDOM = range(4)
HABITS = ("never", "always")
NEVER, ALWAYS = range(2)
AUTO = -1
"""In place of an attack type, a target or a habit."""
