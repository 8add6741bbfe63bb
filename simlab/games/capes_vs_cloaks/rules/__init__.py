"""The rules of a fight. They offer choices, and know no player."""
