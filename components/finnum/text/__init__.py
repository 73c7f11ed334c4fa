"""Sentences, passages and offset maps: pure functions of text."""
