"""Choosing which pair to ask about."""
