# All standing orders.
builtin_interfaces/Time stamp
