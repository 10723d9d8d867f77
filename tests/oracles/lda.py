"""LDA's marginal likelihood, as a sum over every assignment of topics to words."""

import itertools
import math


def log_likelihood(alpha, topics, corpus):
    return sum(math.log(_probability(alpha, topics, words)) for words in corpus)


def _probability(alpha, topics, words):
    total = 0.0
    for assigned in itertools.product(range(len(alpha)), repeat=len(words)):
        prior = math.lgamma(sum(alpha)) - math.lgamma(sum(alpha) + len(words))
        prior += sum(math.lgamma(a + assigned.count(j)) - math.lgamma(a) for j, a in enumerate(alpha))
        total += math.exp(prior) * math.prod(topics[j][x] for j, x in zip(assigned, words, strict=True))
    return total
