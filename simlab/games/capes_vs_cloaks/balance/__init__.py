"""What to measure and search: the book's claims, and the opposition and scripts to try."""
