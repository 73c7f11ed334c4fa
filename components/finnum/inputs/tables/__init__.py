"""From a grid of cells, in any file format, to a `Table`."""
