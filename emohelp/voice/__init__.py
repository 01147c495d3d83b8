"""What ``light`` measures beyond the two papers: voice quality and the shape of contours."""
