"""What a study's section of a report is made of: sentences, charts and tables. Nothing here plays a fight."""

from simlab.sections.parts import Chart, Section, Table

__all__ = ["Chart", "Section", "Table"]
