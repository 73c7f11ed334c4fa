"""The `Document` schema, and the structure that is found in a document's text."""
