"""Writers for tables of rows: the terminal, tabular files and the HTML report."""
