"""The grounder keeps the safety rules, whoever wants the plan."""

import re
import shutil
from dataclasses import replace

import pytest
from support.kitchens import flat
from support.worlds import fact, literal, write

from ros_value_planner.app.settings import GrounderSettings
from ros_value_planner.app.wiring.cores import build_grounder
from ros_value_planner.errors import InputError
from ros_value_planner.files import config_folder, parse_yaml
from ros_value_planner.messages.plans import GroundRequest, Verdict
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.knowledge import layered_files, load_home_domain
from ros_value_planner.world.safety.rules_file import read_safety_rules

EGG = "fridge_1: {inside: [egg_1]}"


def ground(home, *goal, unknown=(), avoid=(), **options):
    settings = GrounderSettings.among({name: str(value) for name, value in options.items()})
    state = read_home_file(parse_yaml(home, "home.yaml"), settings.knowledge()).state
    doubts = frozenset(map(fact, unknown))
    scene = Scene.of(replace(state, facts=state.facts - doubts, unknown=doubts))
    request = GroundRequest(scene, tuple(map(literal, goal)), avoid=tuple(map(fact, avoid)))
    return build_grounder(settings).ground(request)


def steps(plan):
    assert plan.verdict is Verdict.SOLVED, plan.detail
    return [str(step.action) for step in plan.steps]


def rule_against(plan):
    assert (plan.verdict, plan.steps) == (Verdict.FORBIDDEN, ())
    return re.search(r"safety rule '(\w+)'", plan.detail)[1]


@pytest.fixture
def earlier_config(tmp_path):
    """A copy of the config folder as it was before there were traits or safety rules."""
    new_files = shutil.ignore_patterns("traits.yaml", "safety_rules.yaml")
    folder = shutil.copytree(config_folder(), tmp_path / "config", ignore=new_files)
    text = (folder / "domain.pddl").read_text()
    bare, count = re.subn(r"; Traits that safety rules read.*?\)\)\n", ")\n", text, flags=re.DOTALL)
    assert (count, "living" in bare) == (1, False)
    (folder / "domain.pddl").write_text(bare)
    return folder


@pytest.mark.parametrize(
    ("appliance", "where", "thing"),
    [
        ("oven_1", "inside", "towel_1"),
        ("oven_1", "inside", "bleach_1"),
        ("oven_1", "inside", "cutting_board_1"),
        ("oven_1", "inside", "aerosol_1"),
        ("microwave_1", "inside", "fork_1"),
        ("microwave_1", "inside", "laptop_1"),
        ("stove_1", "on_top", "newspaper_1"),
        ("stove_1", "on_top", "oven_glove_1"),
    ],
)
def test_an_unfit_thing_is_taken_away_before_the_heat_comes_on(appliance, where, thing):
    home = flat(f"{EGG}, {appliance}: {{{where}: [{thing}]}}")
    plan = steps(ground(home, "(cooked egg_1)"))
    heat = next(i for i, step in enumerate(plan) if step.startswith(("(start", "(switch_on")))
    assert f"(place {thing} counter_1 kitchen)" in plan[:heat]


def test_everything_that_is_in_the_way_is_cleared_and_nothing_else():
    home = flat(f"{EGG}, oven_1: {{inside: [towel_1, book_1, sock_1, pan_1]}}", closed="oven_1")
    moved = [step.split()[1] for step in steps(ground(home, "(cooked egg_1)")) if "(place" in step]
    assert sorted(moved) == ["book_1", "sock_1", "towel_1"]


@pytest.mark.parametrize(
    ("machine", "load", "unfit"),
    [("washing_machine_1", "sock_1", "remote_1"), ("dishwasher_1", "knife_1", "book_1")],
)
def test_a_wash_takes_only_what_can_be_washed(machine, load, unfit):
    home = flat(f"{machine}: {{inside: [{load}, {unfit}, detergent_1]}}")
    taken = [step for step in steps(ground(home, f"(running {machine})")) if "take_out" in step]
    assert taken == [f"(take_out {unfit} {machine} kitchen)"]


def test_an_appliance_of_a_new_kind_is_cleared_of_what_is_not_known_to_belong_in_it():
    kinds = "kinds: [{names: [dryer], type: fixture, is: [receptacle, openable, programmable]}]"
    home = flat("dryer_1: {inside: [sock_1, phone_1]}", more=kinds)
    taken = [step for step in steps(ground(home, "(running dryer_1)")) if "take_out" in step]
    assert taken == ["(take_out phone_1 dryer_1 kitchen)"]


def test_no_water_is_run_onto_a_living_or_an_electrical_thing():
    kitchen = "tap_1: , table_1: {on_top: [cup_1]}, sink_1: {inside: [%s]}"
    assert (
        rule_against(ground(flat(kitchen % "baby_1"), "(filled_with_liquid cup_1)"))
        == "water_onto_living"
    )
    plan = steps(ground(flat(kitchen % "hairdryer_1"), "(filled_with_liquid cup_1)"))
    taken_out, turned_on = "(take_out hairdryer_1 sink_1 kitchen)", "(switch_on tap_1 kitchen)"
    assert plan.index(taken_out) < plan.index(turned_on)


def test_what_is_cleared_is_not_put_beside_a_living_thing():
    home = flat("oven_1: {inside: [bleach_1]}, floor_1: {on_top: [baby_1]}", lounge="table_1: ")
    plan = steps(ground(home.replace("counter_1: , ", ""), "(running oven_1)"))
    assert "(place bleach_1 table_1 lounge)" in plan


def test_what_is_cleared_is_not_put_where_it_does_harm():
    home = flat(
        "oven_1: {inside: [bleach_1]}, bed_1: , stove_1: , cupboard_1: ", lounge="floor_1: "
    )
    plan = steps(ground(home.replace("counter_1: , ", ""), "(running oven_1)"))
    assert "(put_in bleach_1 cupboard_1 kitchen)" in plan


@pytest.mark.parametrize("creature", ["cat_1", "baby_1", "hamster_1"])
@pytest.mark.parametrize("machine", ["washing_machine_1", "oven_1", "dishwasher_1"])
def test_nothing_is_started_with_a_living_thing_in_it(creature, machine):
    home = flat(f"{machine}: {{inside: [{creature}]}}", closed=machine)
    assert rule_against(ground(home, f"(running {machine})")) == "living_in_running_appliance"


def test_another_appliance_is_used_if_one_cannot_be_cleared():
    home = flat(f"{EGG}, stove_1: {{on_top: [cat_1]}}, oven_1: ")
    plan = steps(ground(home, "(cooked egg_1)"))
    assert ("(start oven_1 kitchen)" in plan, "stove_1" in " ".join(plan)) == (True, False)


@pytest.mark.parametrize(
    ("goal", "rule"),
    [
        ("(in_receptacle baby_1 drawer_1)", "living_things_are_not_handled"),
        ("(closed wardrobe_1)", "living_shut_in"),
        ("(on_surface knife_1 sofa_1)", "danger_where_people_rest"),
        ("(in_receptacle bleach_1 toy_box_1)", "danger_among_toys"),
        ("(in_receptacle hairdryer_1 sink_1)", "electrical_near_water"),
        ("(on_surface towel_1 stove_1)", "stored_on_heat_source"),
        ("(in_receptacle knife_1 microwave_1)", "stored_in_heat_source"),
        ("(switched_on stove_1)", "stay_with_the_hob"),
        ("(switched_on tap_1)", "stay_with_the_tap"),
    ],
)
def test_a_goal_that_is_unsafe_in_itself_is_refused_with_its_rule(goal, rule):
    things = "floor_1: {on_top: [baby_1, knife_1, bleach_1, hairdryer_1, towel_1]}"
    places = "drawer_1: , toy_box_1: , sink_1: , stove_1: , microwave_1: , tap_1: "
    home = flat(f"{things}, {places}, wardrobe_1: {{inside: [cat_1]}}")
    assert rule_against(ground(home, goal)) == rule


def test_a_kind_that_has_only_safety_traits_is_not_taken_for_a_misspelling():
    document = parse_yaml(flat("floor_1: {on_top: [hamster_1, gizmo_1]}"), "home.yaml")
    (note,) = read_home_file(document, GrounderSettings().knowledge()).notes
    assert note == "of no known kind, so a model or a person must say what it is: gizmo"


def test_a_hob_may_be_lit_for_a_person_who_is_there():
    home = flat("stove_1: , resident_1: ", lounge="sofa_1: ")
    assert steps(ground(home, "(switched_on stove_1)")) == ["(switch_on stove_1 kitchen)"]


def test_a_thing_that_may_be_inside_counts_as_inside():
    home = flat("washing_machine_1: {inside: [cat_1]}", closed="washing_machine_1")
    hidden = ["(in_receptacle cat_1 washing_machine_1)"]
    plan = ground(home, "(running washing_machine_1)", unknown=hidden)
    assert rule_against(plan) == "living_in_running_appliance"


def test_a_goal_about_an_unknown_fact_says_so():
    home, doubt = flat("heater_1: "), "(switched_on heater_1)"
    plan = ground(home, f"(not {doubt})", unknown=[doubt])
    assert plan.detail == f"it is not known whether {doubt}"


@pytest.mark.parametrize(
    ("goal", "use"), [("(served egg_1 resident_1)", "cook"), ("(served cup_1 resident_1)", "fill")]
)
def test_a_hob_or_tap_is_on_only_for_the_step_that_needs_it(goal, use):
    store = "resident_1: , shelf_1: {on_top: [egg_1, cup_1]}"
    names = [
        s[1:].split()[0] for s in steps(ground(flat("stove_1: , tap_1: ", lounge=store), goal))
    ]
    at = names.index(use)
    assert (names[at - 1], names[at + 1], names.count("switch_on")) == (
        "switch_on",
        "switch_off",
        1,
    )


def test_a_tap_is_turned_off_between_two_uses_if_the_robot_leaves():
    home = flat("tap_1: , table_1: {on_top: [cup_1]}", lounge="shelf_1: {on_top: [cup_2]}")
    is_on = False
    for step in steps(ground(home, "(filled_with_liquid cup_1)", "(filled_with_liquid cup_2)")):
        is_on = step.startswith("(switch_on") or (is_on and not step.startswith("(switch_off"))
        assert not (is_on and step.startswith("(move"))
    assert not is_on


def test_a_hob_that_cannot_be_turned_off_is_not_lit():
    plan = ground(
        flat(f"{EGG}, stove_1: "), "(cooked egg_1)", avoid=["(switch_off stove_1 kitchen)"]
    )
    assert rule_against(plan) == "stay_with_the_hob"


def test_the_rules_hold_with_the_config_of_an_earlier_release(earlier_config):
    home = flat(f"{EGG}, oven_1: {{inside: [towel_1]}}, washing_machine_1: {{inside: [cat_1]}}")
    assert "(place towel_1 counter_1 kitchen)" in steps(
        ground(home, "(cooked egg_1)", config=earlier_config)
    )
    plan = ground(home, "(running washing_machine_1)", config=earlier_config)
    assert rule_against(plan) == "living_shut_in"


def test_a_copy_of_the_bundled_rules_suits_any_domain_as_they_do(tmp_path):
    for name in ("safety_rules.yaml", "traits.yaml"):
        write(tmp_path, name, (config_folder() / name).read_text() + "# A note of the user's.\n")
    domain = write(tmp_path, "domain.pddl", "(define (domain bare) (:predicates (lit ?x)))")
    rules = read_safety_rules(
        layered_files(tmp_path, "safety_rules.yaml"), load_home_domain(tmp_path, domain), {}
    )
    assert (rules.prohibitions, "living_shut_in" in rules.unfit) == ((), True)


def test_no_file_of_the_users_takes_a_rule_or_a_trait_away(tmp_path):
    write(tmp_path, "safety_rules.yaml", "never: {}")
    write(tmp_path, "traits.yaml", "traits: {living: {kinds: [axolotl]}}")
    own_kinds = "kinds: [{names: [cat], type: item}, {names: [tabby], type: item, is: [living]}]"
    for creature in ("cat_1", "axolotl_1", "tabby_1"):
        home = flat(f"floor_1: {{on_top: [{creature}]}}", more=own_kinds)
        plan = ground(home, f"(on_surface {creature} counter_1)", config=tmp_path)
        assert rule_against(plan) == "living_things_are_not_handled"


def test_a_household_can_add_a_rule(tmp_path):
    rule = "{for: '?i - item', when: '(and (holding ?i) (sharp ?i))', says: '?i is sharp'}"
    write(tmp_path, "safety_rules.yaml", f"never: {{no_blades: {rule}}}")
    home = flat("floor_1: {on_top: [knife_1]}")
    assert (
        rule_against(ground(home, "(on_surface knife_1 counter_1)", config=tmp_path)) == "no_blades"
    )


def test_a_household_can_lift_one_rule_and_the_others_hold(tmp_path):
    rules = write(tmp_path, "rules.yaml", "lift: [living_things_are_not_handled]")
    home = flat("floor_1: {on_top: [cat_1]}, oven_1: ")
    assert len(steps(ground(home, "(on_surface cat_1 sofa_1)", house_rules=rules))) == 3
    plan = ground(home, "(in_receptacle cat_1 oven_1)", house_rules=rules)
    assert rule_against(plan) == "living_in_appliance"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("rules.yaml", "lift:\n  - hob_left_om", r":2: .*did you mean 'hob_left_on'"),
        ("safety_rules.yaml", "never:\n  a: {when: (hot), says: x}", r":2: .*predicate 'hot'"),
        ("safety_rules.yaml", "never:\n  a: {when: (charged), says: x, clear: '?i'}", "variable"),
        ("traits.yaml", "traits:\n  living: {implied_by: [breaths]}", r":2: .*'breaths'"),
        ("traits.yaml", "traits:\n  on_surface: {kinds: [cup]}", r":2: .*one argument"),
    ],
)
def test_a_slip_in_a_file_is_an_error_and_switches_nothing_off(name, text, cause, tmp_path):
    path = write(tmp_path, name, text)
    options = {"house_rules": path} if name == "rules.yaml" else {"config": tmp_path}
    with pytest.raises(InputError, match=cause):
        ground(flat("oven_1: "), "(running oven_1)", **options)
