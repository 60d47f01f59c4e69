"""Embed texts with a pretrained sentence-embedding model, from the Hugging Face hub or from a folder.

A model with an ONNX file runs on onnxruntime, which the `embeddings` extra installs. Any other model needs
sentence-transformers, and so PyTorch. Neither route runs code that comes with a model.
"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tqdm import tqdm

from credflow.errors import InputError

ONNX_FILE, POOLING_FILE = "onnx/model.onnx", "1_Pooling/config.json"
MOST_TOKENS = 256
TEXTS_AT_ONCE = 32

Encoder = Callable[[list[str]], np.ndarray]


def _onnx_encoder(folder: Path) -> Encoder:
    import onnxruntime
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    session = onnxruntime.InferenceSession(folder / ONNX_FILE, providers=["CPUExecutionProvider"])
    pooling = json.loads((folder / POOLING_FILE).read_bytes()) if (folder / POOLING_FILE).exists() else {}
    length = min(MOST_TOKENS, tokenizer.model_max_length)

    def encode(texts: list[str]) -> np.ndarray:
        tokens = tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=length,
            return_token_type_ids=True,
            return_tensors="np",
        )
        states = session.run(None, {given.name: tokens[given.name] for given in session.get_inputs()})[0]
        if pooling.get("pooling_mode_cls_token"):
            return states[:, 0]
        mask = tokens["attention_mask"]
        return (states * mask[:, :, None]).sum(axis=1) / mask.sum(axis=1, keepdims=True)

    return encode


def _torch_encoder(model: str) -> Encoder:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            f"the model {model} has no {ONNX_FILE}; name one that has, such as Xenova/all-MiniLM-L6-v2, "
            "or run: pip install sentence-transformers"
        ) from error
    loaded = SentenceTransformer(model, trust_remote_code=False)
    return lambda texts: loaded.encode(texts, show_progress_bar=False)


def _encoder(model: str) -> Encoder:
    try:
        from huggingface_hub import snapshot_download

        folder = Path(model)
        if not folder.is_dir():
            folder = Path(
                snapshot_download(model, allow_patterns=[f"{ONNX_FILE}*", "*.json", "*.txt", "*.model"])
            )
        return _onnx_encoder(folder) if (folder / ONNX_FILE).exists() else _torch_encoder(model)
    except ImportError as error:
        raise InputError(f'embeddings need {error.name}; run: pip install "credflow[embeddings]"') from error
    except InputError:
        raise
    except Exception as error:  # The hub, onnxruntime and transformers share no narrower class of errors.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load the model {model} from a folder or from the hub: {cause}") from error


def embed(texts: np.ndarray, model: str) -> np.ndarray:
    """Return a row for each text. Each distinct text is embedded once, in batches of similar length."""
    encode, rows = _encoder(model), dict[str, list[int]]()
    for row, text in enumerate(texts):
        rows.setdefault(text, []).append(row)
    distinct = sorted(rows, key=len, reverse=True)
    vectors = np.empty((len(texts), encode([""]).shape[1]), np.float32)
    with tqdm(total=len(distinct), desc="Embedding", unit="text", delay=2, mininterval=1) as progress:
        for start in range(0, len(distinct), TEXTS_AT_ONCE):
            some = distinct[start : start + TEXTS_AT_ONCE]
            for text, vector in zip(some, encode(some), strict=True):
                vectors[rows[text]] = vector
            progress.update(len(some))
    return vectors
