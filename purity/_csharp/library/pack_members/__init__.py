"""What packs say of the members that code calls. `packs` reads them, and knows only their text."""
