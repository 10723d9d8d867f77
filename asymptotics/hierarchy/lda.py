"""Latent Dirichlet allocation's exact marginal likelihood, and its critical segments (Fukumizu's slides).

A document has probability ∫ Dirichlet(u | α) Π_w Σ_j u_j β_j(x_w) du. The product is a polynomial in u, and
integrating it gives Pólya's urn: after topic counts m, the next word has topic j with chance ∝ α_j + m_j.
So a document of M words costs about K C(M + K, K) steps, and not the K^M of its topic assignments.
"""

import itertools
import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, Integers, finite_array, finite_vector, whole_number

MOST_WORDS = 500
MOST_STEPS = 10**7  # K C(M + K, K), for one document
Corpus = Iterable[ArrayLike]


class LDAGradient(NamedTuple):
    """Of the log likelihood. Every entry of `topics` counts as free: the rows' sums are not held at 1."""

    alpha: Floats
    topics: Floats


class LDA:
    """`alpha` (K,) is the Dirichlet's parameter, and each row of `topics` (K, V) a law on words 0 to V − 1.

    A corpus is a list of documents, and a document is a list of word numbers.
    """

    def __init__(self, alpha: ArrayLike, topics: ArrayLike) -> None:
        self.alpha = finite_vector("alpha", alpha).copy()
        self.topics = finite_array("topics", topics).copy()
        if not ((self.alpha >= 1e-100) & (self.alpha <= 1e100)).all():
            raise ValueError("alpha must be positive, from 1e-100 to 1e100")
        if self.topics.ndim != 2 or len(self.topics) != len(self.alpha):
            raise ValueError(f"topics must have shape ({len(self.alpha)}, words), not {self.topics.shape}")
        if (self.topics < 0).any() or not np.allclose(self.topics.sum(axis=1), 1, rtol=0, atol=1e-6):
            raise ValueError("each row of topics must hold probabilities that sum to 1")

    def __repr__(self) -> str:
        return f"<LDA of {len(self.alpha)} topics on {self.topics.shape[1]} words>"

    def log_likelihood(self, corpus: Corpus) -> float:
        """The exact log probability of the words in their order; −inf if some word is in no topic."""
        documents = self._documents(corpus)
        if not all(self.topics[:, words].any(axis=0).all() for words in documents):
            return -math.inf
        return math.fsum(np.log(self._filter(words)[1]).sum() for words in documents)

    def gradient(self, corpus: Corpus) -> LDAGradient:
        by_alpha, by_topics = np.zeros_like(self.alpha), np.zeros_like(self.topics)
        for words in self._possible(corpus):
            laws, chances = self._filter(words)
            ahead = np.ones_like(laws[-1])  # the chance of the words to come, given the counts, rescaled
            for place in reversed(range(len(words))):
                counts, following = _lattice(len(self.alpha), place)
                emission, total = self.topics[:, words[place]], self.alpha.sum() + place
                onward = ahead[following] / chances[place]
                drawn = onward * (self.alpha + counts) / total
                by_topics[:, words[place]] += laws[place] @ drawn
                by_alpha += (laws[place] @ onward * emission - 1) / total
                ahead = drawn @ emission
        return LDAGradient(by_alpha, by_topics)

    def split(self, topic: int, rho: float) -> "LDA":
        """The same law with one more topic: `topic` keeps the share ρ of its α, and a last copy has the rest.

        This is (P-1). By (P-2)', the two share the topic's gradient as ρ to 1 − ρ, and both have its ∂/∂α.
        So from a critical point, 0 < ρ < 1 is a segment of critical points.
        """
        self._check_split(topic, rho)
        alpha = np.append(self.alpha, (1 - rho) * self.alpha[topic])
        alpha[topic] *= rho
        return LDA(alpha, np.vstack([self.topics, self.topics[topic]]))

    def segment(self, corpus: Corpus, topic: int) -> "LDASegment":
        """The splits of `topic`, with the log likelihood's curvature across them."""
        self._check_split(topic, 0.5)
        documents = self._possible(corpus)
        seen = np.unique(np.concatenate([np.empty(0, np.int64), *documents]))
        if len(seen) ** 2 > MOST_STEPS:
            raise ValueError(f"a segment takes at most {math.isqrt(MOST_STEPS):,} distinct words")
        pairs = np.zeros((len(seen), len(seen)))
        for words in documents:
            where = np.searchsorted(seen, words)
            np.add.at(pairs, np.ix_(where, where), self._pairs(words, topic))
        return LDASegment(self, topic, seen, pairs / (self.alpha[topic] + 1))

    def _check_split(self, topic: int, rho: float) -> None:
        if whole_number("topic", topic, 0) >= len(self.alpha):
            raise ValueError(f"topic must be from 0 to {len(self.alpha) - 1}, not {topic}")
        if not isinstance(rho, numbers.Real) or not 0 < float(rho) < 1:
            raise ValueError(f"rho must lie strictly between 0 and 1, for α to be positive, not {rho!r}")

    def _documents(self, corpus: Corpus) -> list[Integers]:
        if not isinstance(corpus, Iterable):
            raise ValueError("corpus must be a list of documents")
        (topics, vocabulary), documents = self.topics.shape, []
        for number, document in enumerate(corpus):
            words = finite_array(f"document {number}", document)
            if words.ndim != 1 or not ((words == words.round()) & (words >= 0) & (words < vocabulary)).all():
                raise ValueError(f"document {number} must be a list of word numbers, 0 to {vocabulary - 1}")
            if len(words) > (longest := longest_document(topics)):
                raise ValueError(
                    f"document {number} has {len(words):,} words, but the exact likelihood of {topics} "
                    f"topics takes at most {longest}"
                )
            documents.append(words.astype(np.int64))
        return documents

    def _possible(self, corpus: Corpus) -> list[Integers]:
        documents = self._documents(corpus)
        for number, words in enumerate(documents):
            if len(absent := words[~self.topics[:, words].any(axis=0)]):
                raise ValueError(f"word {absent[0]} of document {number} has probability 0 in every topic")
        return documents

    def _urn(self, place: int) -> tuple[Floats, Integers]:
        """For each count of topics among `place` words, the next topic's law and where each topic leads."""
        counts, following = _lattice(len(self.alpha), place)
        return (self.alpha + counts) / (self.alpha.sum() + place), following

    def _filter(self, words: Integers) -> tuple[list[Floats], Floats]:
        """The law of the topic counts given the first 0, 1, ... words, and each word's chance given those."""
        laws, chances = [np.ones(1)], np.empty(len(words))
        for place, word in enumerate(words):
            urn, following = self._urn(place)
            joint = np.bincount(following.ravel(), (laws[-1][:, None] * urn * self.topics[:, word]).ravel())
            chances[place] = joint.sum()
            laws.append(joint / chances[place])
        return laws, chances

    def _pairs(self, words: Integers, topic: int) -> Floats:
        """∂²p / ∂e_i ∂e_j / p, where e_i is the topic's probability of the word at place i.

        That is the posterior chance that both words have this topic, over e_i e_j; it is finite at e = 0 too.
        """
        laws, chances = self._filter(words)
        pairs = np.zeros((len(words), len(words)))
        ahead = np.ones((1, len(laws[-1])))  # as in `gradient`, then its derivative in each later e_j
        for place in reversed(range(len(words))):
            urn, following = self._urn(place)
            urn = urn / chances[place]
            marked = ahead[:, following[:, topic]] * urn[:, topic]
            pairs[place, place + 1 :] = marked[1:] @ laws[place]
            moves = (urn * self.topics[:, words[place]]).T
            passed = sum(ahead[:, step] * move for step, move in zip(following.T, moves, strict=True))
            ahead = np.insert(passed, 1, marked[0], axis=0)
        return pairs + pairs.T


@dataclass(frozen=True, eq=False)
class LDASegment:
    """The models that split one topic β*. They are critical points if `model` is one.

    Across the segment, the two copies move to β* + ε (1 − ρ) v and β* − ε ρ v. The log likelihood's first
    derivative in ε is 0, and its second is ρ (1 − ρ) v' `matrix` v, over the `words` that the corpus has.
    With α* the topic's weight and x_i a document's words, v' `matrix` v sums over documents and i ≠ j

        P(words i and j both have this topic | document) v(x_i) v(x_j) / ((α* + 1) β*(x_i) β*(x_j)).

    The slides' R is 0 here, since a topic is linear in β.
    """

    model: LDA
    topic: int
    words: Integers
    matrix: Floats

    def at(self, rho: float, step: ArrayLike | None = None) -> LDA:
        """The model at ρ, moved across the segment by `step` = ε v if that is given."""
        split = self.model.split(self.topic, rho)
        if step is None:
            return split
        split.topics[[self.topic, -1]] += np.outer([1 - rho, -rho], self._direction("step", step))
        if (split.topics < 0).any():
            raise ValueError("step is too long: it makes a word's probability negative")
        return split

    def curvature(self, rho: float, direction: ArrayLike) -> float:
        """The second derivative along v = `direction`. If positive, the split raises the likelihood."""
        self.model._check_split(self.topic, rho)
        v = self._direction("direction", direction)[self.words]
        return float(rho * (1 - rho) * v @ self.matrix @ v)

    def _direction(self, name: str, given: ArrayLike) -> Floats:
        v, vocabulary = finite_vector(name, given), self.model.topics.shape[1]
        if len(v) != vocabulary or abs(v.sum()) > 1e-9 * np.abs(v).sum():
            raise ValueError(f"{name} must have {vocabulary} entries that sum to 0")
        return v


@lru_cache
def longest_document(topics: int) -> int:
    """The most words in a document whose likelihood is computed with this many topics."""
    lengths = range(1, MOST_WORDS + 1)
    return sum(
        1 for _ in itertools.takewhile(lambda m: topics * math.comb(m + topics, m) <= MOST_STEPS, lengths)
    )


@lru_cache(maxsize=2 * MOST_WORDS)
def _lattice(topics: int, words: int) -> tuple[Integers, Integers]:
    """Each way (a row) to count `words` words into topics, and its row once a topic (a column) gains one.

    Rows are ranked by the combinatorial number system, on the places of the bars between the counts.
    """
    size, parts = math.comb(words + topics - 1, words), np.arange(topics - 1)
    choices = itertools.combinations(range(words + topics - 1), topics - 1)
    bars = np.fromiter(itertools.chain.from_iterable(choices), np.int64).reshape(size, topics - 1)
    before = bars - parts  # the words before each bar
    ranks = np.array([[math.comb(m + j, j + 1) for m in range(words + 2)] for j in parts], np.int64)
    ranks = ranks.reshape(topics - 1, words + 2)
    order = np.argsort(ranks[parts, before].sum(axis=1))
    before = before[order]
    # One more word in a topic moves every bar from its own on.
    moved = (ranks[parts, before + 1] - ranks[parts, before])[:, ::-1].cumsum(axis=1)[:, ::-1]
    following = np.arange(size)[:, None] + np.pad(moved, ((0, 0), (0, 1)))
    return np.diff(before, axis=1, prepend=0, append=words), following
