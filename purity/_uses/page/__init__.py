"""The HTML report: one file that holds a scan, and the code that browses it."""
