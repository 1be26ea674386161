"""Meta-evaluation: how well judges and other metrics agree with people, and which of them agrees best."""
