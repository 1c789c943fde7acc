# The value gained so far, from the steps whose effects the monitor observed.
builtin_interfaces/Time stamp
Amount[] gains    # by value dimension, with the losses taken off
Amount[] losses   # from hazards and needs that waited
Amount[] tallies  # how often each rule has paid lately
bool final        # the run has ended
