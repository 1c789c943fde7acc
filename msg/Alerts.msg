# All the alerts that are open, the worst first. It is published whenever they change.
builtin_interfaces/Time stamp
Alert[] alerts
