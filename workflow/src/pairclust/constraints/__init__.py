"""The pairs and their closure."""
