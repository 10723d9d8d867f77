"""The symbols and names that a page of a report uses, which it defines before its first section."""

import re

_ALWAYS = (
    "n is the sample size, and a replicate is one simulated sample. Logarithms are natural.",
    "Lₙ is a model's log likelihood on n observations minus that of the truth, and sup Lₙ is its supremum "
    "over the model's parameters. A “lower bound” comes from a search, which may miss the supremum.",
    "A number after ± is one Monte Carlo standard error, se. Bands and bracketed ranges are 95% intervals.",
)
# Each definition, under a pattern that finds its use.
_DEFINITIONS = {
    r"(network|steps|Bell|residuals|rank), (\w+ = \w+, )*[HK] = |[HK] (hidden|ReLU) units": (
        "H is the number of hidden units in the model and K the number in the truth; H − K are surplus."
    ),
    r"omponent K \+ 1": "For a mixture, K is the true number of components.",
    "δ": "δ and c are the coefficients in: mean of sup Lₙ ≈ a + δ log n + c log log n, with a constant a.",
    "Fitted network": "A fitted network is a constant plus H tanh units, with all its weights searched.",
    r"\b[Bb]ells?\b": "A bell is the difference of two tanh units of equal slope: one smooth bump.",
    "[Ii]nterval scan": "The interval scan is the exact sup Lₙ over multiples of an interval's indicator.",
    "[Ee]xact step": "Exact steps are step functions with H jumps, for which sup Lₙ is computed exactly.",
    "Hartigan's": "Hartigan's mixture fits (1 − w) N(0, 1) + w N(μ, 1) to N(0, 1) (Hartigan, 1985).",
    "Regular model": "A regular model is identifiable. With d parameters, its 2 sup Lₙ tends to χ² on d "
    "degrees of freedom (Wilks, 1938).",
    "Reduced rank": "“Reduced rank” is a linear network of rank H, with p inputs and q outputs.",
    r"RBF|ReLU": "Units are tanh, unless they are called ReLU (rectified linear) or RBF (radial basis).",
    "σ": "σ is the standard deviation of the noise.",
    "Bernoulli": "Under Bernoulli noise the responses are 0 or 1, and the model gives their log odds.",
    r"[Ff]ar samples?\b": "A direct sample draws all n observations. A far sample draws only those that "
    "decide the supremum.",
    r"Uₙ|N\(α\)": "In conic coordinates, α is a direction in which a model leaves the truth and β is the "
    "distance. The score of β at 0, scaled by a factor N(α) to variance 1, is the unit tangent v. Its sum "
    "over the sample, divided by √n, is Uₙ(α).",
    r"λ": "λ is the strength of a penalty. The conic penalty Φ draws the direction α towards a fixed α⁰.",
    r"sign of R|R is positive": "A unit or component is split into two copies, with the shares ρ and 1 − ρ "
    "of its weight. The matrix R sums its Hessian over the sample, weighted by the slope of the loss.",
    r"PPCA|\bEM\b": "EM is expectation maximisation, and (P)PCA (probabilistic) principal component "
    "analysis.",
    r"\b[AB]IC\b": "With d parameters, AIC subtracts d from sup Lₙ, and BIC subtracts (d / 2) log n.",
    r"\b[Tt]he (paper|slides)\b|Theorem \d": "“The paper” is Fukumizu (a), and “the slides” are Fukumizu "
    "(b). Numbers of theorems and equations are the paper's.",
}


def definitions(text: str) -> list[str]:
    return [*_ALWAYS, *(meaning for use, meaning in _DEFINITIONS.items() if re.search(use, text))]
