"""Topic models. `STM` and `LDA` are imported on first use, because Numba and gensim are slow to import."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
