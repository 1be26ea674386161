"""One typed public function for each command, and the steps that they share."""
