"""What several commands share. Commands import these modules only when they run."""
