# A question about a request. To answer, send the request again with an option in `choices`.
string question
string[] options
