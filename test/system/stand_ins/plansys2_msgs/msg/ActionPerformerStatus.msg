int8 READY=1
int8 RUNNING=2

int8 state
string action
string node_name
