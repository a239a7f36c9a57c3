"""Turns a `.razor` or `.cshtml` file into the class that the Razor compiler makes of it."""
