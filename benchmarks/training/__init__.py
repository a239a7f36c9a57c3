"""Studies the corpus, and writes the shipped forests and their card. `train.py` runs it."""
