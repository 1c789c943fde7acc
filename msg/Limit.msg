# Something that a robot cannot do. With `action` alone, that action is never planned.
string action
string parameter  # such as ?i: the action is not planned with any of `objects` in its place
string[] objects
string needs      # a further precondition, in PDDL
string why
