"""How the factor models are fitted. These files import Numba, so only a fit imports them."""
