# A sensor from which nothing has come for too long.
string source  # its topic or frame
Fact subject   # the fact or quantity that it should report
