"""The kernel between some rows and those of them that are learnt from."""

import numpy as np
from numpy.typing import NDArray

from synprofile.learning.machine import Floats
from synprofile.learning.recipe import Svm


class Kernel:
    """It is centred on each language's mean in training, so that a language predicts no label."""

    def __init__(
        self, products: Floats, squared_lengths: Floats, languages: NDArray[np.str_], svm: Svm
    ) -> None:
        """This overwrites `products`: those of all rows with the first ones, which are learnt from."""
        values, count = products, products.shape[1]
        if svm.kernel == "rbf":
            values -= squared_lengths[:, None] / 2
            values -= squared_lengths[:count] / 2
            values *= 2 * svm.gamma
            np.exp(values, out=values)
        self.squared_lengths = squared_lengths[:count]
        self.among, self.across = values[:count], values[count:]
        self._members = {lang: languages[:count] == lang for lang in np.unique(languages[:count]).tolist()}
        means = {lang: _mean(self.among, members) for lang, members in self._members.items()}
        others: Floats = np.mean(list(means.values()), axis=0)
        self.means: dict[str, Floats] = {
            lang: means.get(lang, others) for lang in np.unique(languages).tolist()
        }
        """What was taken from each language's rows. One that training lacks loses the mean of the others."""
        for lang, mean in self.means.items():
            np.subtract(values, mean, out=values, where=(languages == lang)[:, None])
        self.centre(values.T)

    def centre(self, rows: Floats) -> Floats:
        """Subtract each language's mean in place. This fits coefficients to the uncentred kernel."""
        for members in self._members.values():
            np.subtract(rows, _mean(rows, members), out=rows, where=members[:, None])
        return rows


def _mean(rows: Floats, members: NDArray[np.bool_]) -> Floats:
    return np.einsum("r,rc->c", (members / members.sum()).astype(rows.dtype), rows)
