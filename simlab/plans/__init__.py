"""Study files: reading one into a plan, and running its studies and searches."""
