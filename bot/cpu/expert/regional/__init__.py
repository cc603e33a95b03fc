"""The expert for the regional games. It is imported only when one is played, so that Fan-Tan never pays for it."""
