"""From scored candidates to one of the four statuses."""
