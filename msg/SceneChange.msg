# How the belief now differs from the last whole `scene`. Only the latest one is needed.
builtin_interfaces/Time stamp
uint64 revision
uint64 base            # the revision of that scene
Literal[] literals     # facts that are now true, or false
Fact[] unknown         # facts that are now unknown
Quantity[] quantities  # levels that differ; NaN for one that is no longer known
Literal[] assumed      # all that is now assumed
Origin[] origins       # of the facts that have been reported since that scene
