# Answer by sending the request again, with one of the options among its choices.
string question
string[] options
