"""Converts the grammar's error-free trees into ours. No tree-sitter node gets past this package.

The modules call one another as the constructs of the language nest, so they import each other
whole.
"""
