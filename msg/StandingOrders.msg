# All standing orders, and the reminders of the last hour.
builtin_interfaces/Time stamp
StandingOrder[] orders  # oldest first, with the latest that have ended
Reminder[] reminders    # oldest first
