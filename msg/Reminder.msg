# Something that a person has asked to be told.
builtin_interfaces/Time stamp  # when it was given
string order_id
string person  # may be empty
string text    # a whole sentence, ready to be spoken
