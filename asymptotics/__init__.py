"""The mathematics of unidentifiable models: arrays in, results out.

Names load on first use, so that importing the package does not wait for Numba or scikit-learn.
"""

import lazy_loader

_NAMES = {
    "networks.tanh": ["Network"],
    "networks.relu": ["ReLUNetwork"],
    "networks.radial": ["RBFNetwork"],
    "networks.noise": ["Gaussian", "Bernoulli"],
    "conic.coordinates": ["ConicCoordinates"],
    "conic.penalty": ["conic_penalty", "conic_penalty_gradient", "QuadraticPenalty"],
    "conic.penalised.search": ["sup_penalised"],
    "conic.network_tangents": ["NetworkTangents"],
    "conic.quadrature": ["Quadrature"],
    "conic.true_parameters": ["TrueParameters"],
    "suprema.result": ["Supremum"],
    "suprema.interval": ["sup_interval"],
    "suprema.steps": ["sup_steps"],
    "suprema.hartigan": ["sup_hartigan"],
    "suprema.regular": ["sup_regular"],
    "suprema.reduced_rank": ["sup_reduced_rank"],
    "suprema.arma.search": ["sup_arma", "ARMA"],
    "suprema.family.units": ["unit"],
    "suprema.family.tangents": ["tangent"],
    "suprema.upper_bounds": ["upper_bound"],
    "suprema.bell.search": ["sup_bell", "BellGrid"],
    "suprema.bell.surface": ["bell_surface"],
    "suprema.network.search": ["sup_network"],
    "hierarchy.networks": ["critical_line"],
    "hierarchy.mixtures": ["mixture_line"],
    "hierarchy.line": ["CriticalLine", "count_lines"],
    "conic.process": ["TangentFamily"],
    "conic.stock_tangents": [
        "hartigan_tangents",
        "bell_tangents",
        "tanh_tangents",
        "rbf_tangents",
        "arma_tangents",
    ],
    "hierarchy.lda": ["LDA", "LDASegment"],
    "estimators.mixture.estimator": ["SplitMixture"],
    "estimators.mlp": ["ConicMLPRegressor", "ConicMLPClassifier"],
    "mixtures.fitted.diagnostics": ["MixtureWarning"],
}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs=_NAMES)
