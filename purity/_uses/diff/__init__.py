"""`purity diff`: the effects that members gain and lose between two versions of the code."""
