# Something that a robot cannot do. With `action` alone, that action is never planned.
string action
string parameter  # such as ?i: the action is not planned with any of `objects` in its place
string[] objects
string needs      # a further precondition, in PDDL
string why
string other_parameter  # if given, the limit holds only with one of `other_objects` in its place
string[] other_objects
