# One question put to the language model.
string role       # the name of the prompt's file
string prompt
string[] options  # empty if it was asked to write
float64[] scores  # one per option, higher is better; empty after a fault
string reply      # what it wrote
uint32 tokens
bool invalid      # it answered, but the answer could not be used
string fault      # why there is no usable answer, so that the rules decided alone; else empty
float64 seconds
