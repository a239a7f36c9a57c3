"""The rules of `purity check`: what they find, what silences it, and how it is shown."""
