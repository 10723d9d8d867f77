"""The works that reports cite. A page lists those that its own text cites."""

import re

# Each work, under a pattern that finds its citation.
_WORKS = {
    "Dacunha-Castelle": "Dacunha-Castelle, D. and Gassiat, E. (1997). Testing in locally conic models, and "
    "application to mixture models. ESAIM: Probability and Statistics 1, 285–317.",
    "Darling and Erdős": "Darling, D. A. and Erdős, P. (1956). A limit theorem for the maximum of normalized "
    "sums of independent random variables. Duke Mathematical Journal 23, 143–155.",
    "Davies'": "Davies, R. B. (1977). Hypothesis testing when a nuisance parameter is present only under the "
    "alternative. Biometrika 64, 247–254.",
    r"Fukumizu \(a\)": "Fukumizu, K. (a). Asymptotic theory of locally conic models and its applications to "
    "neural networks.",
    r"Fukumizu \(b\)": "Fukumizu, K. (b). Global properties of the learning objective in hierarchical "
    "models. Slides, in Japanese; our translation of the title.",
    r"Fukumizu \(2003\)": "Fukumizu, K. (2003). Likelihood ratio of unidentifiable models and multilayer "
    "neural networks. Annals of Statistics 31(3), 833–851.",
    r"Hartigan,? \(?1985": "Hartigan, J. A. (1985). A failure of likelihood asymptotics for normal mixtures. "
    "Proceedings of the Berkeley Conference in Honor of Jerzy Neyman and Jack Kiefer, 807–810.",
    "Siegmund and Venkatraman": "Siegmund, D. and Venkatraman, E. S. (1995). Using the generalized "
    "likelihood ratio statistic for sequential detection of a change-point. Annals of Statistics 23(1), "
    "255–271.",
    "Wilks": "Wilks, S. S. (1938). The large-sample distribution of the likelihood ratio for testing "
    "composite hypotheses. Annals of Mathematical Statistics 9(1), 60–62.",
}


def cited(text: str) -> list[str]:
    return [work for citation, work in _WORKS.items() if re.search(citation, text)]
