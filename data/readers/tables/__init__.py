"""From text, workbooks and DataFrames to a table of text."""
