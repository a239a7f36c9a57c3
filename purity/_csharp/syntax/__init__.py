"""Turns C# text into a compact tree. It knows nothing of what names mean."""
