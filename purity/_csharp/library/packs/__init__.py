"""What is known of frameworks and packages without their DLLs. See `docs/packs.md`."""
