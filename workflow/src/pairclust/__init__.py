"""Clustering with must-link and cannot-link pairs.

``__init__.pyi`` lists the public names. They load on first use, which keeps the command line quick
to start.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
