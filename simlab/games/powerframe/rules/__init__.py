"""The posts' rules. They offer choices, and import no player."""
