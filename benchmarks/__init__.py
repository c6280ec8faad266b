"""Measurements of speed and accuracy. Run them from the checkout, on an idle machine."""
