"""Voiron et al. 2015: constraint propagation."""
