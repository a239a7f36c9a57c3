"""Times scans of several repositories, side by side with Roslyn."""
