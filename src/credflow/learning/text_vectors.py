"""Turn texts into short vectors, using the unlabelled texts to learn which ones are alike.

The vocabulary, the SVD and the neighbours all come from one sample of the texts, so time and memory grow linearly.
"""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from tqdm import tqdm

SAMPLE_SIZE = 20_000
DIMENSIONS = 256
NEIGHBOURS = 15
MOST_TERMS = 50_000  # This limits the word n-grams and the character n-grams separately.
BLOCK_SIZE, SEARCH_BLOCK_SIZE = 2_000, 200  # This many texts are read, or searched for neighbours, at once.
TOKEN = r"\w+|[^\w\s]"  # A token is a word, a number or a single sign such as £.


def _blocks(count: int, size: int, work: str) -> tqdm:
    """Return slices that cover `count` rows, with a progress bar if the work is slow and runs in a terminal."""
    blocks = [slice(start, start + size) for start in range(0, count, size)]
    return tqdm(blocks, desc=work, unit="block", delay=2, disable=None, leave=False)


def _sample(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:SAMPLE_SIZE])


class _Ngrams:
    """TF-IDF weights of words, of pairs of words, and of the character n-grams within words."""

    def __init__(self, texts: list[str]) -> None:
        shared = {"max_features": MOST_TERMS, "dtype": np.float32}
        self._words = TfidfVectorizer(token_pattern=TOKEN, ngram_range=(1, 2), sublinear_tf=True, **shared)
        self._characters = CountVectorizer(analyzer="char_wb", ngram_range=(2, 4), **shared)
        self._characters.fit(self._words.build_tokenizer()(" ".join(set(" ".join(texts).split()))))
        self._words.fit(texts)
        self._weights = TfidfTransformer(sublinear_tf=True).fit(self._character_counts(texts))

    def _character_counts(self, texts: list[str]) -> sparse.csr_matrix:
        # Splitting each distinct word once is several times faster than splitting every text.
        words = CountVectorizer(token_pattern=TOKEN, dtype=np.float32)
        counts = words.fit_transform([*texts, "placeholder"])[:-1]  # It refuses a block of blank texts.
        return counts @ self._characters.transform(words.get_feature_names_out())

    def __call__(self, texts: list[str]) -> sparse.csr_matrix:
        characters = self._weights.transform(self._character_counts(texts))
        return sparse.hstack([self._words.transform(texts), characters], format="csr")


def ngram_vectors(texts: np.ndarray) -> np.ndarray:
    """Return each text's word and character n-grams, reduced by a truncated SVD. Some text must have a token."""
    filled = np.flatnonzero(texts != "")
    sample = texts[filled[_sample(len(filled))]].tolist()
    ngrams = _Ngrams(sample)
    weights = ngrams(sample)
    components = randomized_svd(weights, min(DIMENSIONS, *weights.shape), n_iter=2, random_state=0)[2]
    components = np.ascontiguousarray(components.T)
    del weights
    vectors = np.empty((len(texts), components.shape[1]), np.float32)
    for block in _blocks(len(texts), BLOCK_SIZE, "Reading the texts"):
        vectors[block] = ngrams(texts[block].tolist()) @ components
    return vectors


def smooth(vectors: np.ndarray) -> np.ndarray:
    """Centre the vectors, average each with the mean of its nearest neighbours, and scale it to length 1.

    A label then says more about the texts near its own. The work is done in place.
    """
    sample = _sample(len(vectors))
    centre = normalize(vectors[sample]).mean(axis=0)
    landmarks = normalize(normalize(vectors[sample]) - centre)
    count = min(NEIGHBOURS, len(sample))
    for block in _blocks(len(vectors), SEARCH_BLOCK_SIZE, "Finding similar texts"):
        own = normalize(normalize(vectors[block]) - centre)
        nearest = np.argpartition(own @ landmarks.T, -count, axis=1)[:, -count:]
        vectors[block] = normalize(own + normalize(landmarks[nearest].mean(axis=1)))
    return vectors
