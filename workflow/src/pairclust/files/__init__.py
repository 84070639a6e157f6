"""A user's tables, links, tracks and answers, in and out."""
