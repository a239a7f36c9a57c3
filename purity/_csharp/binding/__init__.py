"""Binding: from the syntax of a body to its bound tree. Start at `bodies.bind_body`."""
