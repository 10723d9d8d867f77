"""The parts of `python -m benchmarks`, in the order in which they run."""

from benchmarks.subjects import (
    calibration,
    change_points,
    families,
    far,
    large_n,
    linear_baselines,
    mixtures,
    regulariser,
    searches,
    selection,
    startup,
    sweeps,
    vectors,
)
from benchmarks.survey.tables import gaps, survey
from benchmarks.tables import Table

USUAL: dict[str, tuple[Table, ...]] = {
    "searches": (searches.in_draws, searches.beside_peers, searches.several_inputs),
    "mixtures": (mixtures.real, mixtures.factors, mixtures.large, mixtures.iteration, mixtures.synthetic),
    "regulariser": (regulariser.training, regulariser.prediction),
    "baselines": (linear_baselines.measurements, linear_baselines.labels, linear_baselines.simulated),
    "sweeps": (sweeps.rates, sweeps.speed_up),
    "far": (far.far_samples,),
    "selection": (selection.mixtures, selection.network, change_points.beside_ruptures),
    "families": (families.fits, families.latent_class_test, families.choice, families.large),
    "startup": (startup.startup, startup.first_select),
    "vectors": (vectors.vectors,),
    "survey": (survey, gaps),
}
ON_REQUEST: dict[str, tuple[Table, ...]] = {
    "calibration": (calibration.simulated,),
    "real-tables": (calibration.real,),
    "first-verify": (startup.first_verify,),
    "large-n": (large_n.large_n,),
}
PARTS = USUAL | ON_REQUEST
