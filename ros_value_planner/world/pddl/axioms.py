"""Reading derived predicates."""

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.domain import Axiom
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.pddl.syntax import Group, as_group


def read_strata(scope: Scope, sections: list[Group]) -> tuple[tuple[Axiom, ...], ...]:
    """Group the axioms that depend on each other, each group after those that it uses."""
    if not sections:
        return ()
    import networkx  # a fifth of a second, which most commands and nodes are spared

    axioms = [_axiom(scope, section) for section in sections]
    uses: networkx.DiGraph[str] = networkx.DiGraph()
    uses.add_nodes_from(axiom.head.name for axiom in axioms)
    for axiom in axioms:
        used = (literal.fact.name for literal in _literals(axiom))
        uses.add_edges_from([(name, axiom.head.name) for name in used if name in uses])
    groups = networkx.condensation(uses)
    group_of = groups.graph.get("mapping", {})
    for axiom, section in zip(axioms, sections, strict=True):
        for (name, _), positive in _literals(axiom):
            if not positive and group_of.get(name) == group_of[axiom.head.name]:
                cause = f"'{axiom.head.name}' depends on its own negation, through '{name}'"
                raise InputError(section.place, cause)
    return tuple(
        tuple(axiom for axiom in axioms if group_of[axiom.head.name] == group)
        for group in networkx.topological_sort(groups)
    )


def _literals(axiom: Axiom) -> list[Literal]:
    return [leaf for leaf in leaves(axiom.body) if isinstance(leaf, Literal)]


def _axiom(scope: Scope, section: Group) -> Axiom:
    declaration, body = section.operands(2)
    head = as_group(declaration, "(predicate ?x - type ...)")
    predicates = scope.domain.predicates
    if head.head not in predicates:
        raise InputError(head.place, unknown("predicate", head.head, predicates))
    variables = scope.declarations(head.items[1:], variables=True)
    if len(variables) != len(predicates[head.head]):
        cause = f"'{head.head}' takes {len(predicates[head.head])} argument(s)"
        raise InputError(head.place, cause)
    condition = scope.extended(variables).condition(body)
    return Axiom(Fact(head.head, tuple(variables)), variables, condition)
