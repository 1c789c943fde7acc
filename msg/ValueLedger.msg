# The value gained so far, from the steps whose effects the monitor observed.
builtin_interfaces/Time stamp
Amount[] gains    # by value dimension
Amount[] tallies  # how often each rule has paid lately
