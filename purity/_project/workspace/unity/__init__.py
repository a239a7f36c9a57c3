"""Unity projects, which the editor compiles by its own rules and not with MSBuild."""
