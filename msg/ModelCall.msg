# One question put to the language model.
string role       # generator, critic or adjuster
string prompt
string[] options
float64[] scores  # one per option, higher is better; empty after a fault
uint32 tokens
bool invalid      # it answered, but the answer could not be used
string fault      # why the rules decided without it; empty if they did not have to
