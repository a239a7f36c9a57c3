"""The compiler as the judge of method IDs and call targets."""
