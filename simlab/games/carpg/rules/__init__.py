"""CARPG's rules. They offer each choice, and make none."""
