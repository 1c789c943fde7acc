# One possible remedy for a failure, and its scores. Each term is from 0 to 1.
string RETRY=retry
string REDO=redo
string SUBSTITUTE=substitute
string REPLAN=replan
string HAND_BACK=hand_back

string remedy
uint8 level  # 1 correction, 2 alternative, 3 new plan, 4 handed back
string description
float64 quality
float64 cost
float64 risk
float64 model
float64 score
float64 probability
