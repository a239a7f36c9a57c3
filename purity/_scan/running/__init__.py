"""What a run is asked to do, and the processes that it does it in."""
