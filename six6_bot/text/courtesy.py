"""Tells the polite parts of a reply (greeting, thanks, sign-off, signature) from words that could change its meaning.

Whatever is not clearly polite counts as meant. That costs its author a hint, while the other mistake would have the bot
act against their wish.
"""

import re

from six6_bot.text import lazy_re

_LONGEST_LINE = 200
_MOST_WORDS_IN_NAME = 3
_MOST_WORDS_IN_SIGN_OFF = 4
_MOST_WORDS_IN_SIGNATURE_LINE = 12
_FEWEST_WORDS_IN_LEGAL_NOTICE = 12

_RESERVATION = lazy_re.compile(
    r"""(?ix) \b(?: but | only | if | unless | until | when | once | after | before | provided | assuming | except
        | however | though | although | or | instead | rather | not? | nope | nah | never | nothing | none | dont
        | cannot | without | wait | hold | stop | cancel\w{0,3} | abort | undo | ignore | disregard | scratch | skip
        | revert | retract\w{0,3} | withdrawn? | reject\w{0,2} | denied | wrong | oops | sorry | actually | correction
        | kidding | jk | nvm | nevermind | maybe | perhaps | later | tomorrow | tonight | next | more | pending | snooze
        | (?:mon|tues|wednes|thurs|fri|satur|sun)day | one | two | three | four | five | first | second | third | last
        | other | both | option | mute | forget | changed | hmm{1,3} | decline | refuse | postpone
        | aber | nur | wenn | nicht | nein | doch | warte\w? | halt | stopp | morgen | mais | non | pas | attend\w{1,2}
        | pero | solo | espera | não | nee | niet | nej | nie | нет | не | но | если | стоп )\b
      | n['\u2019]t\b | [?\uff1f¿👎❌🚫🛑不别別没但等待] | ない | やめ | いいえ | 아니 | 취소"""
)
_SENTENCE_WORD = lazy_re.compile(
    r"(?i)\b(?:i|we|you|it|that|this|is|are|was|be|go|make|use|take|let|leave|keep|yes|please|meant?)\b"
)
_THANKS = r"""(?:many\ )?thanks(?:\ (?:a\ lot|so\ much|again|all|everyone|in\ advance))?
    | thank\ you(?:\ (?:very|so)\ much)? | thx | ty | tia | cheers | much\ appreciated | appreciate\ it
    | danke(?:\ ?schön|\ dir)? | vielen\ dank | merci(?:\ beaucoup)? | (?:muchas\ )?gracias | obrigad[oa] | grazie
    | bedankt | tack | takk? | kiitos | dzięki | спасибо | дякую | 谢谢 | 謝謝
    | ありがとう(?:ございます)? | 감사합니다"""
_SIGN_OFF = r"""(?:with\ )?(?:(?:best|kind|warm|kindest)\ )?(?:regards|wishes) | (?:all\ the\ )?best | sincerely | br
    | rgds | (?:(?:viele|beste|liebe|schöne|mit\ freundlichen)\ )?gr(?:ü|u)(?:ß|ss)(?:en?)? | mfg | lg | vg
    | (?:bien\ )?cordialement | (?:un\ )?saludos? | (?:cordiali\ )?saluti | atenciosamente | abraços?
    | (?:met\ vriendelijke\ )?groet(?:en)? | mvh | pozdrawiam | \u0441\ уважением | よろしくお願い(?:いた)?します"""
_AGREEMENT = r"""lgtm | sgtm | (?:looks|sounds)\ (?:good|fine|great)(?:\ to\ me)? | go\ ahead | go\ for\ it | do\ it
    | ship\ it | ok(?:ay)? | sure | yes | fine(?:\ by\ me)? | great | perfect
    | nice | (?:good|nice)\ (?:catch|find|work)
    | \+1 | :\+1: | :thumbsup: | :rocket: | :shipit: | [👍👌✅🚀🎉]"""
_SMILE = r"[:;]-?[)D] | :(?:pray|smile|heart|tada): | [🙏🙂😊😀😄❤]"
_POLITE_PHRASE = lazy_re.compile(rf"(?ix)(?<![^\W_])(?:{_THANKS}|{_SIGN_OFF}|please|pls|plz|bitte)(?![^\W_])|{_SMILE}")
_AGREEING_PHRASE = lazy_re.compile(rf"(?ix)(?<![^\W_])(?:{_AGREEMENT})(?![^\W_])")
# Thanks may go on to say what they are for, and thanks or a sign-off may be followed by a name.
_CLOSING = lazy_re.compile(
    rf"""(?x) (?<![^\W_]) (?i: {_THANKS} | {_SIGN_OFF} )
        (?: \ for\ [^\d.,;!]{{1,60}}
        | [,!.]?\ (?:[-\u2013—]\ ?)?(?:@[\w-]{{1,39}}|bot|six6|team|folks|guys|mate
            |[^\W\da-z]\w{{1,20}}(?:\ [^\W\da-z]\w{{1,20}})?) )
        [.!]? $"""
)
_PUNCTUATION = " ,.!;:*`\"'()-\u2013—。、\uff01\uff0c\ufe0f🏻🏼🏽🏾🏿"
_GREETING = lazy_re.compile(
    r"""(?ix) (?: hi | hello | hey | dear | greetings | good\ (?:morning|afternoon|evening) | hallo | moin | servus
        | guten\ (?:tag|morgen) | bonjour | salut | hola | olá | oi | ciao | hej | hoi | cześć | привет | здравствуйте
        | 你好 | 您好 | こんにちは | 안녕하세요 ) (?!\w)
        (?P<names>(?:\ [^\s,!:.]{1,30}){0,2}?) (?:\ ?[,!:.\uff0c\uff01—-]|$)"""
)
_CONTACT = lazy_re.compile(
    r"\(\w{2,4}/\w{2,4}\)|<?(?:https?://|www\.)\S{1,200}|\S{0,60}@\S{1,60}|\+?\d[\d ()./-]{6,20}\d"
)
"""Matches pronouns in brackets, a link, an address or a telephone number."""
_MAIL_APP = lazy_re.compile(
    r"(?i)iphone|ipad|ios\b|android|outlook|mail\b|galaxy|samsung|huawei|blackberry|"
    r"thunderbird|smartphone|邮箱|手机|почт"
)
_SENDING = lazy_re.compile(
    r"""(?ix) \b(?: sent | get | gesendet | herunterladen | envoyé | obtenir
    | télécharger | enviad[oa] | obtener | obter
        | inviato | scarica | ottieni | verzonden | verstuurd | downloaden | skickat | sendt | wysłan\w | lähetetty )\b
      | outlook\ \w{2,5}\ (?:ios|android) | [^\x00-\x7f\W]"""
)
_SENT_FROM = lazy_re.compile(r"(?i)sent (?:from|via|with|using) ")
_LEGAL_NOTICE = lazy_re.compile(r"(?i)confiden[tc]i|intended recipient|privileged|vertraulich")


def without_courtesy(line: str, *, agreeing: bool = False) -> str:
    """Returns a line without its "please", its thanks and the punctuation around it.

    With `agreeing`, phrases such as "go ahead" go too. They add nothing to a yes, but would contradict a no.
    """
    if len(line) > _LONGEST_LINE:
        return line
    closing = _CLOSING.search(line)
    if closing and not has_reservation(closing[0]):
        line = line[: closing.start()]
    line = _POLITE_PHRASE.sub(" ", line)
    if agreeing:
        line = _AGREEING_PHRASE.sub(" ", line)
    return " ".join(line.split()).strip(_PUNCTUATION)


def without_greeting(text: str) -> str:
    """Returns a text without the "Hi Ann," that it starts with."""
    first_line, _, rest = text.strip().partition("\n")
    greeting = _GREETING.match(first_line.strip())
    if greeting is None or has_reservation(greeting["names"]):
        return text.strip()
    return f"{first_line[greeting.end() :]}\n{rest}".strip()


def is_only_sign_off(text: str, *, agreeing: bool = False) -> bool:
    """Returns whether the text below an answer is nothing but thanks, a sign-off, a signature or a mail app's line."""
    is_in_signature = False
    for paragraph in re.split(r"\n[^\S\n]*\n", text):
        if _is_legal_notice(paragraph):
            continue
        follows_name = False
        for line in filter(None, map(str.strip, paragraph.split("\n"))):
            if len(line) > _LONGEST_LINE:
                return False
            if _is_mail_app_line(line):
                continue
            if not without_courtesy(line, agreeing=agreeing) or _is_sign_off(line):
                is_in_signature = True
            elif _is_signature_line(line, follows_sign_off=is_in_signature, follows_name=follows_name):
                follows_name = True
            else:
                return False
    return True


def has_reservation(text: str) -> bool:
    """Returns whether a text holds a word that denies, doubts, delays, sets a condition or names another choice."""
    return _RESERVATION.search(text) is not None


def _is_legal_notice(paragraph: str) -> bool:
    return len(paragraph.split()) >= _FEWEST_WORDS_IN_LEGAL_NOTICE and _LEGAL_NOTICE.search(paragraph) is not None


def _is_mail_app_line(line: str) -> bool:
    """Says whether it is a line such as "Get Outlook for Android", in any language."""
    line = _CONTACT.sub(" ", line)
    if has_reservation(line) or len(line.split()) > _MOST_WORDS_IN_SIGNATURE_LINE:
        return False
    return bool(_SENT_FROM.match(line) or (_MAIL_APP.search(line) and _SENDING.search(line)))


def _is_sign_off(line: str) -> bool:
    """Says whether it is a few words and a comma, as a sign-off is in most languages."""
    is_short = len(line.split()) <= _MOST_WORDS_IN_SIGN_OFF and line.endswith((",", "\uff0c", "\u060c"))
    has_number = any(character.isdigit() for character in line)
    return is_short and not has_number and not has_reservation(line) and not _SENTENCE_WORD.search(line)


def _is_signature_line(line: str, *, follows_sign_off: bool, follows_name: bool) -> bool:
    """Says whether it reads as a name, a post or an address, and not as a sentence."""
    text = _CONTACT.sub(" ", line)
    words = re.findall(r"[^\W\d_]+", text)
    if has_reservation(text) or _SENTENCE_WORD.search(text) or len(words) > _MOST_WORDS_IN_SIGNATURE_LINE:
        return False
    if not words:
        return not any(character.isdigit() for character in text)
    if "#" in text or "/six6" in text:
        return False
    if follows_name:
        ends_as_sentence = text.rstrip().endswith((".", "!")) and words[-1].islower()
        return not ends_as_sentence and not (len(words) > 1 and words[0].islower())
    if any(character.isdigit() for character in text) or text.endswith("!"):
        return False
    is_signed = follows_sign_off or line.startswith(("-", "\u2013", "—", "~"))
    if is_signed and len(words) < _MOST_WORDS_IN_NAME and not text.endswith("."):
        return True
    if is_signed and words[0].istitle() and words[-1].istitle():
        return True  # A name may have small words inside, such as "van der".
    capitalised = [word for word in words if word[0].isupper()]
    is_one_word_sentence = len(words) == 1 and len(words[0]) > 1 and text.endswith(".")
    return 2 * len(capitalised) > len(words) and not is_one_word_sentence
