"""Data sets x kinds of pairs x tools x draws, run into rows; the pages are made from the rows."""
