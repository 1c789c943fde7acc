"""The reader, which turns a request in plain English into subtasks and constraints.

Start at `reader.py`, which runs these stages in order:

1. `tokens.py` normalises the text and splits it into tokens. An amount (`quantities.py`), a time
   (`times.py`) or a known noun (`nouns.py`) becomes one token that carries its value.
2. `clauses.py` groups the tokens into clauses.
3. `noun_phrases.py` finds the noun phrases of a clause, and resolves its pronouns.
4. `clause_types.py` recognises statements, prohibitions and other types of clause.
5. `ellipsis.py` fills in the words that a clause leaves out, and `matching.py` finds the chore
   that it asks for. A chore on particular things is a task.
6. `order_constraints.py` and `time_constraints.py` give each task its order and its times.
   `constraint_clauses.py` reads the clauses that only limit the work, such as a prohibition.
7. `draft.py` collects the results of all clauses, and builds the request.

The vocabulary comes from `english.py` and from chores.yaml (`chores.py`). These stages use rules
only. `model_reading.py` has the steps that can use a language model.
"""
