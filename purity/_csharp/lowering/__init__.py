"""Lowers bound trees to the effect IR. It knows C#, and leaves every question of effects open."""
