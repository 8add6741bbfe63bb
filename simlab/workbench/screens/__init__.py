"""One file for each screen, with a `show(draft)` that draws it."""
