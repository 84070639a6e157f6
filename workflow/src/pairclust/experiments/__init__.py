"""Protocols: arrays in, tidy data frames out."""
