"""Finds ASP.NET Core's endpoints: which code answers which route."""
