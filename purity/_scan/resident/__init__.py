"""An analysis that stays in memory, takes edits, and scans again."""
