"""Writes `examples/models`. Run `python -m draw.models` in `examples`."""

from pathlib import Path

from draw.models import car, cottage, vrm0, vrm1

MODELS = Path(__file__).resolve().parents[2] / "models"

MODELS.mkdir(exist_ok=True)
(MODELS / "avatar-0.vrm").write_bytes(vrm0.file())
(MODELS / "avatar-1.vrm").write_bytes(vrm1.file())
(MODELS / "car.glb").write_bytes(car.file())
(MODELS / "cottage.glb").write_bytes(cottage.file())
