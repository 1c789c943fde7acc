# What the robot cannot do, and which of its servers and sensors are missing.
builtin_interfaces/Time stamp
Limit[] limits
Amount[] deadlines  # by action: the robot itself gives up after so many seconds
string[] missing    # servers that it needs and has not found
SilentSensor[] silent
