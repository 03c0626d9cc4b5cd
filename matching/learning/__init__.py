"""Methods that a model may learn besides its trees. Each costs nothing in a model that lacks it."""
