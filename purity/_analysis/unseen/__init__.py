"""Says what would follow if unseen code did this or that. It runs after solving, for the forest.

Nothing here feeds a static verdict, so it is free to be coarser than the solver.
"""
