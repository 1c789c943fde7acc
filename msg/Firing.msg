# One time at which a standing order was due, and what came of it.
string DUE=due          # it waits to be started
string WORKING=working  # its request is open
# These are final.
string KEPT=kept
string NOT_KEPT=not_kept  # its request was declined, cancelled or not met
string MISSED=missed      # the robot could not start it in time

string due  # the local time, as YYYY-MM-DDTHH:MM:SS
string outcome
string detail
string request_id  # empty if it did not become a request
