"""Batch processing: the job, the worker pool and the checkpoint."""
