"""Turns a XAML file into the part of its class that a build generates."""
