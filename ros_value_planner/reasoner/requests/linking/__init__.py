"""Tying a meaning to the scene, to get a request, an answer or a question back.

`decision.py` runs these stages for each meaning, and chooses among the results:

1. `replies.py` applies corrections and follow-ups.
2. `composer.py` goes through the clauses, after `checks.py` has looked for negations.
   `phrases.py` and `references.py` find their things. `task_clauses.py` reads tasks, `limits.py`
   prohibitions, and `answers.py` questions.
3. `timing.py` and `ordering.py` give the tasks their times and their order.
4. `draft.py` builds the request.
"""
