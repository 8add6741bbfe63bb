"""Questions that only Cape & Bureau raises."""
