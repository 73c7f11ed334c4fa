"""Finding, valuing and rewriting numerals: pure functions of text."""
