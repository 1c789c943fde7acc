# One constraint of a request. Which fields are used depends on `kind`.
string DEADLINE=deadline
string WINDOW=window
string ORDER=order
string BUDGET=budget
string AVOID=avoid
string QUIET=quiet

string kind
string[] subtasks  # for a deadline or a window (empty means all); for an order, first to last
string[] things    # objects and rooms to avoid; rooms to keep quiet
string resource    # for a budget
float64 amount
# Seconds since midnight; 0 for none. In a DoRequest goal, each means the next such time.
# Everywhere else they count from the midnight before the run began, and so may pass 86400.
float64 start
float64 end
string says        # the constraint in words; the monitor fills it in
