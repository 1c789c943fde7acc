# A name applied to objects: (on_surface cup_1 table_1). Also names a quantity or an action.
string name
string[] arguments
