"""The signatures that .NET assemblies expose: reading them, and storing them compactly."""
