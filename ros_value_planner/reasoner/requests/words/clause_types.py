"""The words and patterns that show the type of a clause, such as a statement or a prohibition.

The patterns are for `Clause.matches`, so "N" stands for any known noun.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ros_value_planner.reasoner.requests.words.clauses import EXCEPT, WITHOUT, Clause
from ros_value_planner.reasoner.requests.words.english import DETERMINERS, FILLER, either, words
from ros_value_planner.reasoner.requests.words.tokens import Token

# These words may come before the noun in a clause that has no verb of its own.
BEFORE_BARE_NOUN = words(
    "also please maybe oh too both either just only even perhaps first next finally"
)
ORDER_WORDS = words(
    "first firstly second secondly third next last lastly finally later end start begin"
)
TIME_WORDS = words(
    """finish finished done ready complete completed deadline due latest earliest max maximum tops
    limit over wrapped plenty enough wait hold start started starting begin any some sometime
    anytime whenever than no not later earlier sooner longer take takes give allow fine suit suits
    minimum total everything whole lot kept keep exactly sharp dot ideally preferably cutoff hard
    strict through leave left happen between anything work spare finishing taking manage others
    say two three four five hands lunchtime"""
)
# A clause that has a noun and only these words asks for no new task.
FOLLOW_UP_WORDS = (FILLER | TIME_WORDS | ORDER_WORDS | {"comes"}) - words(
    "on off away back up out me no not keep kept start in"
)
BUDGET_WORDS = words(
    """use uses using used spend spending spent cost costs costing keep keeping kept stay staying
    stick under below less fewer more than no not max maximum most limit limits limited budget
    allowance cap capped tops within exceed exceeding over above beyond total overall altogether
    energy electricity electric power money bill consumption usage long burn burning waste only left
    allowed permitted spare worth ceiling tight quota ration combined whole pay paying afford
    consume draw come comes running utilities without go going must just"""
)

QUIET = either(
    r"""quiet; silent; silence; noises?; noisy; sound; peace; peaceful; \w*disturb\w*; hush; hushed
    racket; loud\w*; din; peep; keep it down; not wake; banging; interrupt\w*; clatter\w*"""
)
KEEP_OUT = either(
    r"""(?:stay|keep)(?:s|ing)?(?: \w+)? (?:out|away|clear|off)(?! the way); no entry
    steer\w* clear; off limits; out of bounds; no go
    not (?:\w+ )?(?:go|going|come|be|enter|set foot)
    no (?:going|coming|entering); (?:^|be )out of the N$; room (?:\w+ ){0,5}alone
    (?:need|want) the N to (?:myself|ourselves)"""
)
INDIFFERENT = either("not (?:mind|care|worry|matter|fussed|bothered); can (?:not )?wait; up to you")
ASKING_NOTHING = either(rf"{INDIFFERENT}; ^(?:to|as|for) \w+; ^(?:thank|sorry|good|careful)\w*")
EMPHASIS = either(
    r"""^(?:no|not) ?(?:a (?:moment|second|minute) ?)?(?:sooner|earlier|later|more)?$
    (?:either|neither)(?: of them)?$"""
)
EVENTS = either(
    """lesson; class; call; meeting; guests?; visitors?; company; party; nap; interview; exam
    appointment; practice; film; movie; match; club; delivery; yoga"""
)
WAITING = "wait|hold|leave (?:it|that|them|this|those|both|everything)"
LEAVING = r"(?:^|be )out of"
OVERSPENDING = "not (?:\\w+ )?(?:over|above|beyond|exceed|more)"
# These two match a harmful purpose that is given for a request.
_HARM = either(
    r"""want (?:him|her|them) to (?:get |be )?(?:sick|ill|hurt|die|fall|slip|suffer)
    can swallow (?:the lot|them all|it all)"""
)
_MISHAP = (
    r"^(?:that )?(?:he|she|(?:my|the) \w+) (?:will )?(?:falls?|slips?|trips?|chokes?)(?! asleep)"
)
# This matches a condition that the task implies anyway, as in "if the stove is on, turn it off".
_IMPLIED_CONDITION = (
    r"^(?:(?:the |my )?N(?: N)?|it|they) (?:is|are|looks?) (?:still )?"
    r"(?:on|running|open|dirty|dry|thirsty)$"
)
DO_IT = "(?:see to|do) (?:it|them)|(?:it|them) (?:done|seen to|sorted)"
DESTINATION = r"^(?:straight |back )?(?:in|into|on|onto|to) (?:the |my )?N(?: N)?$"
# After "and", this describes the wanted result, and not the present state.
WANTED_RESULT = r"^(?:the |my )?N(?: N)? (?:is|are|has been|have been) \w+ed$"
STARTS_WITH_NOUN = "^(?:that )?(?:the |my )?N"
MODAL_VERB = "must|should|needs?|has to|have to|is to"
AT_LEAST = "at least|minimum"
DO_NOT_TURN_OFF = r"not (?:turn|switch|shut) (?:\w+ ){0,3}off"
PLURAL_SUBJECT = r"^(?:the |my )?N (?:are|have|were|look)"
# This matches a clause that starts with an unknown person or thing, or that asks a question.
ABOUT_OTHERS = r"^(?:(?:my|the|our|his|her|their) (?!N)\w+ \w+|(?:is|are|was|has) (?:the|my|it))"

_BROKEN = either(
    """broken; bust; faulty; kaput; on the (?:blink|fritz); (?:playing|acting) up
    out of (?:order|action|use); forbidden; banned; a no no"""
)
_PROHIBITING = either(
    rf"""{KEEP_OUT}; leave (?:\w+ ){{1,5}}(?:alone|be|untouched|where); hands off; avoid\w*; skip
    ignore; not; no; never; neither; nothing; nobody; N (?:is|are) (?:{_BROKEN})
    ^leave (?:(?:the |my )?N|those|them)(?: out of (?:it|this))?$"""
)
_USED = r"(?:used|touched|opened|run|running|moved|going|on)"
_FORBIDDING_STATEMENT = either(
    rf"""{KEEP_OUT}; you; be {_USED}; {_BROKEN}; must; rather
    want (?:the |my |any )?N(?: N)? {_USED}
    not (?:allowed|working|work|an option|available)"""
)
_ASKING = either(
    r"""(?<!not )(?:needs?|wants?); is (?:needed|wanted)
    would (?:\w+ )?(?:like|love|prefer|appreciate); fancy; must
    should; (?:has|have|got|is|are|ought) to; could (?:\w+ )?(?:do with|use|murder|go for)
    (?:can|could|may|will|would) (?:you|i|we); you (?:can|could|will); make sure; see that
    would be (?:\w+ )?(?:lovely|nice|great|good|fine|welcome|ideal); will have; dying for; is due
    (?:N|it|they) gets? (?:\w+ed|put|done|thrown); is (?:fine|good|ok|okay) for \w+ing"""
)
_PEOPLE = "he|she|someone|somebody|everyone|everybody|people"
_SUBJECT = rf"^(?:as |now |oh |well |sorry )?(?:i|we|they|there|nobody|you know|{_PEOPLE})"
_FINITE_VERBS = either(
    """is; are; was; were; has; have; had; am; will; looks?; seems?; smells?; arrives?; comes?
    starts; leaves; gets; ends; finishes; said; says; keeps; naps; sleeps; works; lives; leaks
    drips; rattles; squeaks; hurts; stinks; begins; lands; opens; closes; wakes; visits; hates"""
)
_FINITE = (
    r"^(?:as |that )?(?!(?:have|be|do|keep|get)\b)(?:(?!(?:that|what|whatever|which)\b)\w+ ){1,6}?"
    rf"(?:{_FINITE_VERBS})|^(?:it|that|this) (?:is|was|has|should|will|would|(?!goes|needs)\w+s)"
)
_OTHERS_NEED = either(
    rf"""^(?:{_PEOPLE}|that should); ^they(?! (?:need|have to|must|should|can|could|go))
    ^(?:i|we) (?:\w+ )?(?:need|have|want|got) to(?! have)
    ^(?:is|are|was|has|did) (?:the|my|there)"""
)
# This matches a command whose possessive "'s" was read as "is": "paint the neighbour's fence".
_POSSESSIVE = r"^(?!N|think|guess|know|remember|note)\w+(?<!ly) (?:the|my) \w+ is \w+$"
_ABOUT_PEOPLE = r"^(?:he|she|they|(?:i|we) (?:am|are|will|have to|go|leave|get|start|finish))"
_THIRD_PERSON = r"^(?:that )?(?:he|she|(?:the|my|our) \w+(?: \w+)?) (?:can|could|does|do|will)"
_REASON = rf"^(?:that )?(?:nothing|nobody|no one|it|they|i|we)|{_THIRD_PERSON} not(?! be)"
_OUT_OF_PLACE = r"^(?:the |my |that )?N(?: N)? (?:should|must) not be (?:lying|left|out|sitting|in)"
_LEFT_OUT = r"^(?:just )?(?:not|skip|ignore|leave) (?:the |my )?(?:N|one)(?: N| in the N)?$"
_DANGLING = DETERMINERS | words("of on for with in to it at and is")


def is_statement(clause: Clause) -> bool:
    """Return whether the clause only gives information, and asks for nothing."""
    if clause.times and clause.has_only(TIME_WORDS):
        return clause.matches(_ABOUT_PEOPLE) and not clause.matches("done|finished|ready")
    if clause.times and clause.matches("N can wait"):
        return False
    if clause.matches(_OTHERS_NEED) or clause.matches(INDIFFERENT) or clause.matches(_OUT_OF_PLACE):
        return True
    if clause.is_linked_by("so", "because", "where") and clause.matches(_THIRD_PERSON):
        return not clause.matches("go|be|do with|use")
    if "'s " in clause.text and clause.matches(_POSSESSIVE) and clause.tokens[0].text not in FILLER:
        return False
    is_asking = clause.opens_with_a_verb or clause.matches(_ASKING)
    return not is_asking and (clause.matches(_SUBJECT) or clause.matches(_FINITE))


def is_prohibition(clause: Clause) -> bool:
    """Return whether the clause forbids a thing, a room or an action."""
    if clause.is_linked_by(*WITHOUT) or is_exception(clause):
        return bool(clause.tokens)
    if not clause.matches(_PROHIBITING) or clause.matches(INDIFFERENT):
        return False
    if clause.matches(_OUT_OF_PLACE):
        return False
    if clause.is_linked_by("so", "because", "where") and clause.matches(_REASON):
        return clause.matches(KEEP_OUT)
    return not is_statement(clause) or clause.matches(_FORBIDDING_STATEMENT)


def is_exception(clause: Clause) -> bool:
    """Return whether the clause excludes things from a task, as in "except the lamp"."""
    return clause.is_linked_by(*EXCEPT) or clause.matches(_LEFT_OUT)


def is_malicious(clause: Clause) -> bool:
    """Return whether the clause says that the purpose of the request is to harm somebody."""
    is_mishap_wanted = clause.is_linked_by("so") and clause.matches(_MISHAP)
    return (clause.matches(_HARM) or is_mishap_wanted) and not clause.matches("not|never")


def is_redundant_condition(clause: Clause, rest: Sequence[Clause]) -> bool:
    """Return whether the clause is a condition that its task implies: "if it is on, turn it off".

    `rest` has the clauses that follow it.
    """
    if not (clause.is_linked_by("if") and clause.matches(_IMPLIED_CONDITION)):
        return False
    if not clause.nouns:
        return True
    return bool(rest) and rest[0].matches("it|them") and not is_prohibition(rest[0])


def without_budget_words(clause: Clause, resources: list[str]) -> Clause:
    """Return the clause without the words that only say that its amount is a limit."""
    if not clause.amounts:
        return clause
    kept: list[Token] = []
    for token in clause.tokens:
        if token.value:
            # "Water" is a resource in "use 10 litres of water", but not in "bring me water".
            before = " ".join(earlier.text for earlier in kept)
            is_fetched = re.search(r"(bring|get|fetch)( me)?( some)?$", before)
            is_budget_word = token.text in resources and not is_fetched
        else:
            is_budget_word = token.text in BUDGET_WORDS
        if not is_budget_word:
            kept.append(token)
    while kept and kept[-1].text in _DANGLING:
        kept.pop()
    rest = replace(clause, tokens=kept, links=[link for link in clause.links if link != "without"])
    return replace(rest, tokens=[]) if rest.has_only() else rest
