"""The linear algebra that fits and solves any list of components."""
