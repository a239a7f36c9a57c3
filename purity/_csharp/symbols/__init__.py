"""What names mean: types, members, scopes and overrides. Knows nothing of bodies."""
