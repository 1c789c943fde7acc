# What was sensed. Anything it does not mention stays as believed.
builtin_interfaces/Time stamp
SceneObject[] objects  # objects that the belief may not have yet
string[] covers        # predicates sensed in full: their facts not listed here are false
Literal[] literals
Fact[] unknown         # facts that can no longer be told
Quantity[] quantities
Literal[] assumed      # not sensed, but taken to be so since a skill ended well
string source          # who tells of it
Origin[] origins       # optional: what came from another source, or earlier, or is confirmed
