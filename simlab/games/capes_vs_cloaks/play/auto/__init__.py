"""`auto` tactics: score every option by expected damage, threat and the worth of Energy."""
