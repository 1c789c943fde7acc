"""The facts of the day: the periods, and who is away, asleep or busy."""
