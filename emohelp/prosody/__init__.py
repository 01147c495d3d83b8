"""The acoustic features of Polzehl, Metze and Schmitt: contours, their statistics, a ranking."""
