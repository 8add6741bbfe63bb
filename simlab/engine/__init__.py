"""Plays any game's fights side by side on lanes. It names no game."""
