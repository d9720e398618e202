"""Themes on each page: the switch on Data, the steps on Run, the findings on Results and Explain."""
