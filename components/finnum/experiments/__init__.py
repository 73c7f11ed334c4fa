"""Matrices of experiments: planning, running, and reporting on them."""
