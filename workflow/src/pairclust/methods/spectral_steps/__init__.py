"""The steps of ConstrainedSpectral."""
