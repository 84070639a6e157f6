"""The face data sets and their layouts."""
