# All that the robot has learnt about what the household wants.
builtin_interfaces/Time stamp
Preference[] preferences
Preference asked  # what the open question is about; `says` is empty if there is none
