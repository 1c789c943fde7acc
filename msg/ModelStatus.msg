# What the language model is doing, apart from answering for decisions and requests.
string LOADING=loading
string APPRAISING=appraising
string READY=ready

builtin_interfaces/Time stamp
string model
string activity
uint64 revision           # grows whenever there are new answers, which may change the next decision
ModelCall[] model_calls   # those since the last such message
