"""Names for the kinds of array that the learners pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Index = NDArray[np.int64]
Mask = NDArray[np.bool_]
Names = NDArray[np.str_]
