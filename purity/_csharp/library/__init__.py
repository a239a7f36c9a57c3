"""What the analysis knows about code that it cannot see."""
