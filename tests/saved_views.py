"""Reading one view, as the command line does."""

from pairclust.files.columns import Choices
from pairclust.files.items import read_views


def read_one(path, **choices):
    """The items, the file's own ids or None, and the numbers as lists."""
    items = read_views([path], Choices(**choices))
    items.own_ids, items.rows = items.files[0].ids, items.views[0]
    return items
