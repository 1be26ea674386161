"""How far a judge agrees with people, and which planted errors it finds."""
