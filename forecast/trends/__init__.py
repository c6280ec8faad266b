"""Smoothed poll averages for any number of candidates or parties."""
