"""What the user has asked to scan: projects, their files and the settings. It knows no C#."""
