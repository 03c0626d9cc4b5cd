"""What the trees see of a pair: how its words line up, its codes, its attributes and its rivals."""
