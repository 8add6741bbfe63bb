"""Searches: seeded, on a budget of fights, and scored again on fresh dice."""
