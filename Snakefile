"""Reproduce Cao et al. 2015 (video faces) and Voiron et al. 2015 (constraint propagation)."""
