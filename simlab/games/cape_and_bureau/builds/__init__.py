"""A fighter as a file gives it, or as it is generated, and the sheet that follows from it."""
