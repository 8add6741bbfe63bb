"""How much does the ceiling help a flier with Phantasm? A report from a study written in Python."""

import simlab

study = {
    "title": "Fliers and the ceiling",
    "kind": "sweep",
    "precision": 4,
    "heroes": [{"builds": {"powers": ["Flight", "Phantasm"]}}],
    "villains": [{}],
    "vary": {"ceiling": [0, 20, 40, 50, 60, 80]},
}
print(simlab.write_report(study, out="simlab-fliers"))
