"""What mail clients put around an answer. `$answer` is what the person typed, and the rest is the client's."""

from string import Template

from tests.fakes.github import BOT

MAILS = {
    "Gmail": "$answer\n\nOn Mon, Mar 2, 2026 at 9:00 AM $bot <\n$sender> wrote:\n\n$quoted",
    "Gmail in German": "$answer\n\nAm Mo., 2. März 2026 um 09:00 Uhr schrieb $bot <\n$sender>:\n\n$quoted",
    "Gmail in Spanish": "$answer\n\nEl lun, 2 mar 2026 a las 9:00, $bot (<$sender>) escribió:\n\n$quoted",
    "Gmail in Japanese": "$answer\n\n2026年3月2日(月) 9:00 $bot <$sender>:\n\n$quoted",
    "Apple Mail in French": (
        "$answer\n\nEnvoyé de mon iPhone\n\n> Le 2 mars 2026 à 09:00, $bot <$sender> a écrit :\n>\n$quoted"
    ),
    "Thunderbird": "$answer\n\nOn 3/2/26 09:00, $bot wrote:\n$quoted\n\n-- \nSam Okafor\nTeapot maintainer",
    "Outlook for Android": "$answer\n\nGet Outlook for Android<https://aka.ms/AAb9ysg>",
    "Outlook": (
        "$answer\n\n________________________________\nFrom: $bot <$sender>\n"
        "Sent: Monday, March 2, 2026 9:00 AM\nTo: owner/project\nSubject: [owner/project] A question\n\n$question"
    ),
    "Outlook in German": (
        "$answer\n\nViele Grüße\nSam\n\nVon: $bot <$sender>\n"
        "Gesendet: Montag, 2. März 2026 09:00\nAn: owner/project\nBetreff: [owner/project] A question\n\n$question"
    ),
    "QQ Mail": "$answer\n\n------------------ 原始邮件 ------------------\n发件人: $bot <$sender>\n\n$question",
    "a rule above the question": "$answer\n\n---\n\n$question",
    "a signature": "$answer\n\nThanks,\nSam",
}


def as_mail(client, answer, question):
    """Returns the comment that GitHub makes of a mailed answer, with the question and its marker."""
    quoted = "\n".join(f"> {line}" for line in question.splitlines())
    template = Template(MAILS[client])
    text = template.substitute(answer=answer, question=question, quoted=quoted, bot=BOT, sender="***@***.***")
    return text.replace("\n", "\r\n")
