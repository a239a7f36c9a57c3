"""The forest: choosing what it learns from, fitting it, storing it and asking it.

Running the analysis is left to the pipeline. Only `fitting` and the modules that import it load
scikit-learn, so a scan does not.
"""
