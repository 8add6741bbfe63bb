"""A chart and a table of even villains for a GM screen, with a table of newcomers in mind."""

import simlab

gaps = simlab.level_gap(teams=[2, 3, 4], gaps=range(6), hero_levels=[0], variants=[], tactics="casual", precision=4)
simlab.chart(gaps).savefig("casual-level-gap.png", dpi=150)
print(simlab.even_gaps(gaps)[["team", "even_gap", "even_gap_low", "even_gap_high"]].round(1).to_string(index=False))
