"""Descriptors, sampling, decoding, detection, tracking and alignment."""
