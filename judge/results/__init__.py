"""What a run's scores come to: tables 4 and 8, error plots, scorecards, and judges compared."""
