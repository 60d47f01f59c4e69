"""Sentence embeddings from a model in a folder or on the hub. Those that load a model need the `embeddings` extra."""

import sys

import numpy as np
import pytest

import credflow
from credflow.errors import InputError
from credflow.learning import embeddings

MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def model_folder():
    hub, _, _ = map(pytest.importorskip, ["huggingface_hub", "onnxruntime", "transformers"])
    try:
        return hub.snapshot_download(MODEL, allow_patterns=[embeddings.ONNX_FILE, "*.json"])
    except OSError as error:
        pytest.skip(f"{MODEL} cannot be downloaded: {error}")


def test_a_model_gives_paraphrases_similar_vectors_whatever_their_batch(model_folder):
    texts = np.array(
        ["My card was stolen.", "A thief took my wallet.", "Boil the pasta " * 200, ""], dtype=object
    )
    vectors = embeddings.embed(texts, MODEL)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert unit[0] @ unit[1] > 0.4 > unit[0] @ unit[2]
    assert np.allclose(embeddings.embed(texts[:1], model_folder), vectors[:1], atol=1e-4)


def test_a_folder_with_a_damaged_model_is_refused(model_folder, tmp_path):
    (tmp_path / "onnx").mkdir()
    (tmp_path / embeddings.ONNX_FILE).write_text("not a model")
    with pytest.raises(InputError, match="cannot load the model"):
        embeddings.embed(np.array(["text"]), str(tmp_path))


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(InputError, match=r"credflow\[embeddings\]"):
        embeddings.embed(np.array(["text"]), MODEL)


def test_a_folder_embeds_each_distinct_text_once(monkeypatch, tmp_path):
    seen = []

    def encode(texts):
        seen.extend(filter(None, texts))
        return np.array([["odd" in text, "even" in text, len(text) / 50] for text in texts], dtype=float)

    monkeypatch.setattr(embeddings, "_encoder", lambda model: encode)
    texts = [f"a sentence about the {'odd' if n % 2 else 'even'} number {n % 200}" for n in range(400)]
    for seed in (0, 1):
        options = {"learn": texts, "embeddings": "model", "budget": 80, "seed": seed, "folder": tmp_path}
        selected = credflow.certify(None, lambda at: at % 2, **options).selected
        assert len(selected) > 150 and (selected % 2).mean() >= 0.9
    assert sorted(seen) == sorted(set(texts))
