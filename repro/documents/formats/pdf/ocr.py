"""Recognise the text in parts of a picture, with RapidOCR from the `ocr` extra.

Only its recognition model is used. The model comes with the package, so nothing is downloaded.
"""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from repro.documents.formats.pdf.drawings import Rect

INSTALL = "pip install 'repro-harness[ocr]'"
MAX_KEPT = 2_000
"""How many readings the cache holds. Each is of one page, and takes a few kilobytes."""


def is_installed() -> bool:
    """Say whether the `ocr` extra is installed."""
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def recognise(pixels: NDArray[np.uint8], boxes: list[Rect], size: float) -> list[tuple[str, float]]:
    """Return the text in each box of a grey picture, with a confidence from 0 to 1.

    `size` is the size of the type, in pixels. A page takes seconds, so its readings are kept in the
    user's cache, under a digest of all that they depend on.
    """
    crops = [_crop(pixels, box, size) for box in boxes]
    digest = hashlib.sha256(version("rapidocr").encode())
    for crop in crops:
        digest.update(repr(crop.shape).encode() + crop.tobytes())
    folder = Path(os.environ.get("REPRO_CACHE") or platformdirs.user_cache_dir("repro"), "ocr")
    kept = folder / f"{digest.hexdigest()}.json"
    with suppress(OSError, ValueError):
        readings = [(text, confidence) for text, confidence in json.loads(kept.read_bytes())]
        with suppress(OSError):  # The cache may be read-only.
            kept.touch()
        return readings
    readings = [_read(crop) for crop in crops]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
            json.dump(readings, file)
        Path(file.name).replace(kept)
        _prune(folder)
    return readings


def _prune(folder: Path) -> None:
    """Delete all but the `MAX_KEPT` readings that were used last."""
    by_last_use = sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns)
    for path in by_last_use[:-MAX_KEPT]:
        path.unlink(missing_ok=True)


def _crop(pixels: NDArray[np.uint8], box: Rect, size: float) -> NDArray[np.uint8]:
    """Cut a box out, and give it the white border that the model was trained with."""
    left, top, right, bottom = map(int, box)
    over, beside = max(round(1.2 * size - box.height) // 2, 3), round(size / 4)
    return np.pad(pixels[top:bottom, left:right], ((over,), (beside,)), constant_values=255)


def _read(crop: NDArray[np.uint8]) -> tuple[str, float]:
    found = _engine().recognize_txt([np.dstack([crop] * 3)])
    return str(found.txts[0]), float(found.scores[0])


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports its use by default.
    import rapidocr

    # Without the path of a model, RapidOCR would download one that it misses.
    models = Path(rapidocr.__file__).with_name("models").glob("*_rec*.onnx")
    settings = {
        "Rec.model_path": max(map(str, models)),
        "Global.log_level": "error",
        # The default pads every crop to 320 pixels, which takes thrice as long for a table's cells.
        "Rec.rec_img_shape": [3, 48, 48],
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return rapidocr.RapidOCR(params=settings)
