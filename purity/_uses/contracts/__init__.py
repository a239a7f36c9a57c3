"""Holds members to the contracts of `purity.toml`, and proposes those that the code keeps."""
