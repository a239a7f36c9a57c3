"""A scan's records, and their renderings. Nothing here reads a file or prints."""
