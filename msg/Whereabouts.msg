# Where a missing thing may be.
string thing
Fact place      # what would be so
float64 chance
