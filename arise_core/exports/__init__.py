"""A run as files to keep: tables, a workbook, an interactive network and a report."""
