"""The book's rules. They offer choices, and import no player."""
