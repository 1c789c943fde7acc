# The value gained so far, from the steps whose effects the monitor observed.
builtin_interfaces/Time stamp
Amount[] gains    # by value dimension, with the losses taken off
Amount[] losses   # the value lost while hazards and needs were open
Amount[] tallies  # how often each rule has paid lately
bool final        # the run has ended
