"""The Compare page: several contrasts of one study, side by side."""
