"""The mathematics of unidentifiable models: arrays in, results out.

Names load on first use, so that importing the package does not wait for Numba or scikit-learn.
"""

from asymptotics._lazy import lazy_names

_MODULE_OF = {
    "Network": "networks.tanh",
    "RBFNetwork": "networks.radial",
    "Gaussian": "networks.noise",
    "Bernoulli": "networks.noise",
    "ConicCoordinates": "conic.coordinates",
    "conic_penalty": "conic.penalty",
    "conic_penalty_gradient": "conic.penalty",
    "QuadraticPenalty": "conic.penalty",
    "sup_penalised": "conic.penalised.search",
    "NetworkTangents": "conic.network_tangents",
    "Quadrature": "conic.quadrature",
    "TrueParameters": "conic.true_parameters",
    "Supremum": "suprema.result",
    "sup_interval": "suprema.interval",
    "sup_steps": "suprema.steps",
    "sup_hartigan": "suprema.hartigan",
    "sup_regular": "suprema.regular",
    "sup_arma": "suprema.arma.search",
    "ARMA": "suprema.arma.search",
    "upper_bound": "suprema.upper_bounds",
    "sup_bell": "suprema.bell.search",
    "BellGrid": "suprema.bell.search",
    "bell_surface": "suprema.bell.surface",
    "sup_network": "suprema.network.search",
    "critical_line": "hierarchy.networks",
    "mixture_line": "hierarchy.mixtures",
    "CriticalLine": "hierarchy.line",
    "count_lines": "hierarchy.line",
    "TangentFamily": "conic.process",
    "hartigan_tangents": "conic.stock_tangents",
    "bell_tangents": "conic.stock_tangents",
    "tanh_tangents": "conic.stock_tangents",
    "rbf_tangents": "conic.stock_tangents",
    "LDA": "hierarchy.lda",
    "LDASegment": "hierarchy.lda",
    "arma_tangents": "conic.stock_tangents",
    "SplitMixture": "estimators.mixture",
    "ConicMLPRegressor": "estimators.mlp",
    "ConicMLPClassifier": "estimators.mlp",
    "MixtureWarning": "mixtures.families.gaussian.diagnostics",
}

__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULE_OF)
