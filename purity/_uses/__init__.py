"""What is done with a scan. The uses share `reports` and `claims`, and nothing else."""
