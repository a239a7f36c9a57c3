"""The language server: findings, hints, explanations and fixes, on the text being typed."""
