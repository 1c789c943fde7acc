# What was sensed. Anything it does not mention stays as believed.
builtin_interfaces/Time stamp
SceneObject[] objects  # objects that the belief may not have yet
string[] covers        # predicates sensed in full: their facts not listed here are false
Literal[] literals
Fact[] unknown         # facts that can no longer be sensed
Quantity[] quantities
Literal[] assumed      # not sensed, but assumed because a skill succeeded
string source          # the sensor or node that reports it
Origin[] origins       # optional: facts with another source or an earlier time, or only confirmed
