# A sort of work. An empty field matches anything.
string WEEKDAYS=weekdays
string WEEKENDS=weekends

string rule        # a value rule
string dimension   # the dimension in which the work gains most
string thing       # an object or a kind
string recipient   # the resident that the work is for
string room
string beside      # a resident who is in that room
string while_busy  # a resident who is busy
float64 start      # seconds since midnight; the whole day if it equals `end`
float64 end
string days
