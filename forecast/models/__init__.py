"""A model, its file and its fit."""
