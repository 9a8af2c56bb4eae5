"""Aftertaste's public API. Each name is imported on first use, so `import engine` is instant."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
