"""Walk-forward runs, scores, calibration and comparisons."""
