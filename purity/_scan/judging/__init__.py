"""Has each build set solved, and joins their judgements."""
