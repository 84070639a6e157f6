"""Neighbour graphs, sparse coding and eigenvectors."""
