"""Looking at a running system from outside, without joining the workers' group or changing anything."""
