"""The linguistic features of Polzehl, Metze and Schmitt: words and their emotional salience."""
