"""Converts the grammar's error-free trees into ours. No tree-sitter node gets past this package."""
