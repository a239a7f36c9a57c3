"""The ways in which one project may be built for one framework, and which are analysed."""
