"""The forest: fitting it, storing it and asking it. It sees rows of numbers, never C#.

Only `fitting` and the modules that import it load scikit-learn, so a scan does not.
"""
