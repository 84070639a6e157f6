"""Shared types, scores and seeds."""
