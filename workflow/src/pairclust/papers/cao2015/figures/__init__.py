"""Cao's figures, drawn from stored results."""
