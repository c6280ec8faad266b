"""Progress bars, which show on a terminal once the work has taken long enough to wonder about."""

from typing import Any

PATIENCE = 1.0  # seconds


def progress(doing: str, total: int, unit: str) -> Any:
    from tqdm import tqdm

    return tqdm(desc=doing, total=total, unit=f" {unit}", delay=PATIENCE, leave=False, disable=None)
