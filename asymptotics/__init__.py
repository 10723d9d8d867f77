"""The mathematics of unidentifiable models: arrays in, results out.

Names load on first use, so that importing the package does not wait for Numba or scikit-learn.
"""

from asymptotics._lazy import lazy_names

_MODULE_OF = {
    "Network": "network",
    "RBFNetwork": "radial",
    "Gaussian": "noise",
    "Bernoulli": "noise",
    "ConicCoordinates": "conic.coordinates",
    "conic_penalty": "conic.penalty",
    "conic_penalty_gradient": "conic.penalty",
    "QuadraticPenalty": "conic.penalty",
    "sup_penalised": "suprema.penalised",
    "NetworkTangents": "conic.network_tangents",
    "Quadrature": "conic.quadrature",
    "TrueParameters": "conic.true_parameters",
    "Supremum": "suprema.result",
    "sup_interval": "suprema.interval",
    "sup_steps": "suprema.steps",
    "sup_hartigan": "suprema.hartigan",
    "sup_regular": "suprema.regular",
    "sup_arma": "suprema.arma",
    "ARMA": "suprema.arma",
    "upper_bound": "suprema.upper",
    "sup_bell": "suprema.bell",
    "BellGrid": "suprema.bell",
    "bell_surface": "suprema.bell_surface",
    "sup_network": "suprema.network",
    "critical_line": "hierarchy.networks",
    "mixture_line": "hierarchy.mixtures",
    "CriticalLine": "hierarchy.line",
    "count_lines": "hierarchy.line",
    "TangentFamily": "conic.process",
    "hartigan_tangents": "conic.families",
    "bell_tangents": "conic.families",
    "tanh_tangents": "conic.families",
    "rbf_tangents": "conic.families",
    "LDA": "hierarchy.lda",
    "LDASegment": "hierarchy.lda",
    "arma_tangents": "conic.families",
    "SplitMixture": "estimators.mixture",
    "ConicMLPRegressor": "estimators.mlp",
    "ConicMLPClassifier": "estimators.mlp",
    "MixtureWarning": "mixtures.diagnostics",
}

__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULE_OF)
