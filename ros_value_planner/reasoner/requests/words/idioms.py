"""Turns of phrase that are replaced by plainer words, or by none."""

import re

from ros_value_planner.reasoner.requests.words.english import either

_END = r"(?=[,.!?]|$)"
_A_MOMENT = r"(?:'ve| get| have)(?: got)? a (?:moment|minute|chance|sec\w*)"
_GLAD_IF = r"(?:i|it|we)(?:'d| would)(?: \w+)? (?:appreciate it|love it|like it|be \w+) if"
_A_FEW = "(?:one|two|three|four|five|a few|a couple of|couple of)"
_THOSE = "(?:you do |doing )?(?:(?:either|any|both|all) (?:of )?)?(?:those|these|them|that)"
_A_COMMAND = r"(?= (?!is|are)\w+(?: \w+)? (?:the|my|me)\b)"
# These say nothing, and their "and", "if", "not" or "when" would mislead.
_EMPTY = either(
    rf"""(?:nice|go|try|come|peace|be sure|good|go ahead|lovely) and; be a \w+ and
    do(?:n'?t| not) forget(?: to)?; remember to; (?:in )?no (?:rush|hurry); no problem
    if (?:you (?:would|could|can|please|don'?t mind|wouldn'?t mind)|possible){_END}
    (?:when|once|whenever) you(?: can{_END}|{_A_MOMENT}); {_GLAD_IF} you(?: could)?
    i (?:wonder|was wondering) if; if you could; as soon as (?:possible|you can); i mean
    while you(?:'re| are) (?:at it|there|about it|in there); in (?:any|no particular) order
    at (?:the (?:very )?)?most; or (?:less|under|so|fewer); there's a (?:love|dear|good \w+)
    {_A_FEW} (?:\w+ )?(?:job|thing|task|chore)s?; at some (?:point|stage); for a change
    whatever (?:you do|happens); if (?:so|that'?s (?:ok|okay|alright|all right)); by the way
    if (?:needed|necessary|need be|(?:it|they) needs? it){_END}; for tomorrow{_END}
    and nothing else; pronto; sharpish; at (?:the outside|a push); not the other way a?round
    between (?:them|the two); all told; (?:sooner|earlier) than that; whenever you like
    (?:no|not|nothing|do(?:n'?t| not) (?:go|use|spend)) (?:any )?(?:more than|over|above) that"""
)
_MEANINGS = {
    _EMPTY: "",
    _GLAD_IF: "make sure",
    "(?:wait|hold off|hold on) (?:until|till?) then(?: to| before)?": "from then",
    "(?:in|during|within) that (?:window|slot|period|time)": "at that time",
    "(?:until|till?|for) last": "last",
    "before (?:you do |doing )?anything else|first (?:of all|off)": "first",
    f"before {_THOSE}{_A_COMMAND}": "first",
    f"after {_THOSE}{_A_COMMAND}": "after that",
    "(?:start|begin)(?: off)? with": "first do",
    "(?:finish|end)(?: up| off)? with": "lastly do",
    "move on ?to": "then do",
    "next to|close to": "beside",
    "(?:every|each) (?:day|morning|evening|night)": "daily",
    "using neither": "without",
    "(?:your|the) first (?:job |task |thing )?is": "first do",
    "(?:your|the) (?:second|third|next|last) (?:job |task |thing )?is(?= the)": "then do",
    "on top of": "on",
    "(?:through|in) the wash(?![ -](?:up|bas))": "washed",
    "dig out|dig up": "fetch",
    "in my hands?": "to me",
    "kicks in": "starts",
    "(?:the )?same (?:goes )?(?:for|with)|likewise|ditto": "and",
    "(?<=the )wash(?![ -](?:up|bas))|(?<=a )wash(?= on| going)": "laundry",
    "hold (?:off|back) (?:on|with)": "wait with",
    "(?:get on|crack on|carry on) with|(?:make a start|get started|start) on(?= the)": "do",
    "see to it(?: that)?(?= the| it| you)": "make sure",
    "can (?:come|follow)(?= after| next| later| last| second|[.,])": "please",
    "use (?:that|this) one": "use it",
    "(?:run|rack|clock)(?:ning|ing)? up(?= more| over| a bill)": "spend",
    "no higher than": "under",
    "(?:over |through )?here to me|over here|(?<=it )here|(?<=them )here": "to me",
    "(?:takes?|has|have|gets?) (?:top )?priority": "first",
    r"as the (?:final|last) \w+": "last",
    "following(?= the| that| which)": "after",
}
_PATTERNS = [(re.compile(rf"(?:{idiom})\b"), plain.split()) for idiom, plain in _MEANINGS.items()]


def idiom_at(text: str, position: int) -> tuple[list[str], int] | None:
    """The words that it comes to, and where it ends."""
    matches = ((plain, pattern.match(text, position)) for pattern, plain in _PATTERNS)
    return next(((plain, match.end()) for plain, match in matches if match), None)
