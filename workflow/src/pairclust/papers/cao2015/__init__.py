"""Cao et al. 2015: constrained multi-view video face clustering."""
