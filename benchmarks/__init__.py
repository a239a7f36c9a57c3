"""Measurements of the analyser against judges other than itself."""
