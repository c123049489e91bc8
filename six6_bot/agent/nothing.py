"""Recognises a reply such as "Nothing to report.", which small models give in place of an empty list."""

import re

from six6_bot.text import lazy_re

_LONGEST_TEXT = 400

_NOTABLE = (
    r"(?:new|notable|noteworthy|significant|important|relevant|actionable|urgent|unusual|concerning|major|particular"
    r"|lasting|recurring|clear|obvious|of note|of concern|of interest|of significance|or|and)"
)
_THINGS = (
    r"(?:finding|issue|problem|concern|pattern|insight|idea|seed|operation|change|update|fact|risk|item|action"
    r"|observation|connection)s?"
)
_IN_ENGLISH = (
    r"(?:there(?: is|'s| are| was| were) |i (?:have|found|see|saw) )?"
    rf"(?:nothing(?: {_NOTABLE})*"
    r"(?:$| (?:to|here|stands|stood|worth|found|needs|requires|warrants|that|at|this|today)\b)"
    rf"|no(?: {_NOTABLE})* (?:{_THINGS}|news)"
    r"(?:$| (?:to|worth|here|at|this|today|in|from|for"
    r"|(?:(?:was|were|is|are) )?(?:found|detected|identified|needed))\b))"
    r"|i (?:do|did)(?: not|n't) (?:see|find|have|notice) any"
    r"|(?:all|everything)(?: is| looks| seems)? (?:clear|quiet|good|fine|well|ok|okay|normal)\b"
    r"|(?:none|null|n/a|\[\])$"
)
_IN_OTHER_LANGUAGES = (
    r"(?:es gibt )?nichts (?:zu|neues|auffälliges)|keine (?:befunde|auffälligkeiten|ergebnisse)"
    r"|(?:il n'y a )?rien (?:à|de)|(?:no hay |não há )?nada (?:que|a|para|nuevo|novo)\b|sin (?:hallazgos|novedades)"
    r"|(?:niente|nulla) da|niets te|ничего (?:нового|важного)|нечего сообщ"
    r"|(?:没有|暂无|无)(?:什么|任何|需要|可|新的?|值得)*(?:报告|汇报|发现|异常)|特になし|報告.{0,8}(?:ありません|なし)"
)
_SAYS_NOTHING = lazy_re.compile(f"{_IN_ENGLISH}|{_IN_OTHER_LANGUAGES}")
_PREAMBLE = lazy_re.compile(
    r"(?:i(?: have|'ve)? (?:reviewed|looked|read|checked)|after (?:review|look|read|check)|based on)"
    r"|(?:ok|okay|findings|result|answer)$"
)
# An exception, a refusal, a citation or the beginning of JSON: the reply may hold more than "nothing".
_SAYS_MORE = lazy_re.compile(
    r"\b(?:but|however|except|apart|aside|besides|although|though|other than|cannot|can't|unable|sorry"
    r"|aber|außer|mais|sauf|pero|excepto|mas|ma|maar|но|кроме)\b|但|除|#\d|\[\w|\{"
)


def says_nothing(text: str) -> bool:
    """Returns whether a reply says that there is nothing to report, and no more than that."""
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if len(text) > _LONGEST_TEXT or _SAYS_MORE.search(text):
        return False
    without_markup = re.sub(r"```\w*|[*_`\"()>#]", "", text)
    for part in re.split(r"[.!,:;\n。—]", without_markup):
        clause = part.strip(" -")
        if _SAYS_NOTHING.match(clause):
            return True
        if clause and not _PREAMBLE.match(clause):
            return False
    return False
