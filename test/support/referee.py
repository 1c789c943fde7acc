"""PDDL's meaning, without numbers, in code that shares nothing with the product."""

import itertools
import re


def parsed(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(";.*", "", text)):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token)
    return stack[0][0]


def _typed(words):
    groups = re.findall(r"(.+?) - (\S+) ?", " ".join(words))
    return {name: type_ for names, type_ in groups for name in names.split()}


class Referee:
    """A fact and a step are tuples of words. `types` has each object's type."""

    def __init__(self, domain_text, types):
        sections = parsed(domain_text)[2:]
        self._types = types
        self._parents = next(_typed(rest) for head, *rest in sections if head == ":types")
        actions = (rest for head, *rest in sections if head == ":action")
        self._actions = {name: parts[1::2] for name, *parts in actions}

    def steps(self):
        for name, (parameters, _, _) in self._actions.items():
            yield from ((name, *binding.values()) for binding in self._bindings(parameters, {}))

    def after(self, step, facts):
        """None if it cannot be done."""
        parameters, precondition, effect = self._actions[step[0]]
        types = _typed(parameters)
        binding = dict(zip(types, step[1:], strict=True))
        is_typed = all(self._is_a(self._types[binding[v]], type_) for v, type_ in types.items())
        if not (is_typed and self.holds(precondition, facts, binding)):
            return None
        changes = list(self._changes(effect, facts, binding))
        return facts - {fact for fact, _ in changes} | {fact for fact, holds in changes if holds}

    def accepts(self, steps, facts, goal):
        for step in steps:
            if (facts := self.after(step, facts)) is None:
                return False
        return self.holds(parsed(goal), facts, {})

    def holds(self, formula, facts, binding):
        match formula:
            case ["and" | "or" as word, *parts]:
                truths = (self.holds(part, facts, binding) for part in parts)
                return all(truths) if word == "and" else any(truths)
            case ["forall" | "exists" as word, variables, body]:
                truths = (self.holds(body, facts, b) for b in self._bindings(variables, binding))
                return all(truths) if word == "forall" else any(truths)
            case ["not", inner]:
                return not self.holds(inner, facts, binding)
        return tuple(binding.get(word, word) for word in formula) in facts

    def _changes(self, effect, facts, binding):
        match effect:
            case ["and", *parts]:
                for part in parts:
                    yield from self._changes(part, facts, binding)
            case ["forall", variables, body]:
                for inner in self._bindings(variables, binding):
                    yield from self._changes(body, facts, inner)
            case ["when", condition, body]:
                if self.holds(condition, facts, binding):
                    yield from self._changes(body, facts, binding)
            case ["not", fact]:
                yield tuple(binding.get(word, word) for word in fact), False
            case [head, *_] if head not in ("increase", "assign", "scale-down"):
                yield tuple(binding.get(word, word) for word in effect), True

    def _bindings(self, variables, binding):
        types = _typed(variables)
        choices = (
            [name for name, own in self._types.items() if self._is_a(own, type_)]
            for type_ in types.values()
        )
        for names in itertools.product(*choices):
            yield binding | dict(zip(types, names, strict=True))

    def _is_a(self, own, wanted):
        return wanted in (own, "object") or (
            own in self._parents and self._is_a(self._parents[own], wanted)
        )
