# What makes a request a standing order. With every field empty, it is an ordinary request.
# All times are on the local wall clock.
string[] days     # mon, tue, ...; empty for every day
string[] at       # the times at which it fires, as HH:MM
string by         # the time by which the work is due; with no `at`, it fires an hour before
string rrule      # a recurrence rule of RFC 5545, in place of `days`
string starts     # nothing fires before this, as YYYY-MM-DD or YYYY-MM-DDTHH:MM; empty for now
string when       # a condition in PDDL; the order fires when it becomes true
bool once         # the order ends after its first firing
string reminder   # the robot says this, and does nothing else
string person     # the resident who is reminded; empty for the speaker
string task       # a task in words, which is read again at each firing
string[] choices  # the things that the task's words have been settled to mean
bool lasting      # the request's `avoid` and `quiet` hold until the order is withdrawn
string event      # `when` in words, such as "sam gets home"; may be empty
