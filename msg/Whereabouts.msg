# Where a missing thing may be.
string thing
Fact place      # the fact that would be true
float64 chance
