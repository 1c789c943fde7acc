"""Putting a Spanish, French or German time into English words, which are then read exactly."""

import re

_NUMBERS = {
    1: "una? uno une eins? eine[mnr]?",
    2: "dos deux zwei",
    3: "tres trois drei",
    4: "cuatro quatre vier",
    5: "cinco cinq fünf",
    6: "seis sechs",
    7: "siete sept sieben",
    8: "ocho huit acht",
    9: "nueve neuf neun",
    10: "diez dix zehn",
    11: "once onze elf",
    12: "doce douze zwölf",
    13: "trece treize dreizehn",
    14: "catorce quatorze vierzehn",
    15: "quince quinze fünfzehn",
    16: "dieciséis seize sechzehn",
    17: "diecisiete dix-sept siebzehn",
    18: "dieciocho dix-huit achtzehn",
    19: "diecinueve dix-neuf neunzehn",
    20: "veinte vingt zwanzig",
    25: "veinticinco vingt-cinq fünfundzwanzig",
    30: "treinta trente dreißig",
    40: "cuarenta quarante vierzig",
    45: "quarante-cinq fünfundvierzig",
}
_WORDS = {
    "monday": "lunes lundi montag",
    "tuesday": "martes mardi dienstag",
    "wednesday": "miércoles mercredi mittwoch",
    "thursday": "jueves jeudi donnerstag",
    "friday": "viernes vendredi freitag",
    "saturday": "sábado samedi samstag sonnabend",
    "sunday": "domingo dimanche sonntag",
    "today": "hoy aujourd'hui heute",
    "tomorrow": "mañana demain morgen",
    "morning": "matin früh morgens vormittags?",
    "afternoon": "tarde après-midi nachmittags?",
    "evening": "soir abends?",
    "night": "noche nuit nachts?",
    "noon": "mediodía midi mittag",
    "midnight": "medianoche minuit mitternacht",
    "minutes": "minutos? minuten",
    "hours": "horas? stunden?",
    "days": "días? jours? tagen?",
    "o'clock": "uhr",
    "between": "entre zwischen von",
    "and": "y et und",
    "in": "dans en dentro",
    "to": "a à bis",
    # These say only what the time is for, which its role says already.
    "": """al el la las le les de del du esta este ce cet cette por para pour antes avant después
        après hasta jusqu'à jusqu'au d'ici partir durante pendant punto pile um am ab vor nach für
        die nächste spätestens erst nicht innerhalb punkt gegen sobre vers más tardar au plus
        tard""",
}
_ALSO_ENGLISH = frozenset({"a", "am", "once", "plus", "sept", "pile"})
_FUSED = r"demain|morgen|tag(?:vor|nach|abend)|halb"
# These are rewritten before the single words, and after the numbers.
_PHRASES = {
    r"pasado mañana|après-demain|übermorgen": "the day after tomorrow",
    r"(?:la|esta) mañana|(?<=heute )morgen|(?:(?<=am )|(?<=tag))morgen": " morning",
    r"(?<=tag)(?=vormittag|nachmittag|abend)|(?<=mittwoch)(?=\w)": " ",
    r"(?:1 )?(?:media hora|demi-heure|halben? stunde)": "30 minutes",
    r"1 (?:cuarto de hora|quart d'heure|viertelstunde)": "15 minutes",
    r"(?<=dans |dant )(\d+) ?h(?:eures?)?\b": r"\1 hours",
    r"(?<=\d) heures?": "",
    r"nächste stunde": "1 hour",
    r"(\w+) (?:y media|et demie?)": r"half past \1",
    r"(\w+) (?:y cuarto|et quart)|viertel nach (\d+)": r"quarter past \1\2",
    r"(\w+) (?:menos cuarto|moins le quart)|(?:viertel vor|dreiviertel) (\d+)": r"quarter to \1\2",
    r"halb (\d+)": r"30 minutes to \1",
}


def _any_of(texts: str) -> str:
    return rf"(?<![\w'-])(?:{'|'.join(texts.split())})(?![\w'-])"


def in_english(text: str) -> str:
    """Translate the known words of a time, unless it is in English."""
    foreign = " ".join([*_NUMBERS.values(), *_WORDS.values()])
    if set(re.findall(_any_of(foreign), text)) <= _ALSO_ENGLISH and not re.search(_FUSED, text):
        return text
    for number, spellings in _NUMBERS.items():
        text = re.sub(_any_of(spellings), str(number), text)
    for phrase, english in _PHRASES.items():
        text = re.sub(phrase, english, text)
    for english, spellings in _WORDS.items():
        text = re.sub(_any_of(spellings), english, text)
    return " ".join(text.split())
