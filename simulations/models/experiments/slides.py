"""The three experiments in Fukumizu's slides, on data of our own."""

from pydantic import Field

from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.checks import Floats
from simulations.model import Whole
from simulations.modelling.trials import slides_data
from simulations.modelling.trials.slides import Experiment

_DATA_SEED = "picks the one sample that all trials share"


class SlidesGaussian(Experiment):
    name = "slides-gaussian"
    summary = "Minus the log likelihood of 8 Gaussian components, fitted to one fixed sample in the plane."
    family = "full"
    size = slides_data.GROUPS

    data_seed: Whole = Field(0, ge=0, description=_DATA_SEED)

    def data(self, n: int) -> Floats:
        return slides_data.plane(n, self.data_seed)


class SlidesPca(Experiment):
    name = "slides-pca"
    summary = "Minus the log likelihood of 8 PCA components of rank 1, fitted to one fixed spiral in 3-D."
    rank = 1
    size = slides_data.GROUPS

    data_seed: Whole = Field(0, ge=0, description=_DATA_SEED)

    def data(self, n: int) -> Floats:
        return slides_data.spiral(n, self.data_seed)


class SlidesImage(Experiment):
    name = "slides-image"
    summary = "The squared error of a photograph's first n blocks, coded by 10 PCA components of rank 4."
    measures = ("held_components", "fitted_likelihood")
    largest_n = (slides_data.SIDE // slides_data.BLOCK) ** 2
    rank = 4
    size = 10

    def data(self, n: int) -> Floats:
        return slides_data.blocks(slides_data.photograph())[:n]

    def loss(self, x: Floats, mixture: Mixture) -> float:
        return float(((slides_data.reconstructed(x, mixture) - x) ** 2).sum())
