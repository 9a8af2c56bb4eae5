from .lda import LDA as LDA
from .stm import STM as STM
