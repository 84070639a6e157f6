"""Each module makes one page from its rows, by ``page(rows, stem)``."""
