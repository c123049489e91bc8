"""The form in which the assistant describes a change. It offers only what can be done from here."""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model

from six6_bot.actions import PROPOSABLE_VERBS
from six6_bot.actions.docs_change import OPEN_PULL, EditReply
from six6_bot.agent.answers import Answer, Markdown
from six6_bot.agent.replies import Listed, OneLine
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.talk import Proposal
from six6_bot.text.phrases import listing
from six6_bot.text.redact import has_secret

_ABOUT_EDITS = (
    "For `open_pull`, a small change to documentation that you have read. `old` stands exactly once in the file, and"
    " `new` takes its place. With `old` empty, `new` is added at the end, or starts a new file."
)


def _check_proposable(name: str) -> str:
    if name not in PROPOSABLE_VERBS:
        raise ValueError(f"Input should be {listing(map(repr, PROPOSABLE_VERBS), 'or')}")
    return name


def _none_unless_a_change(proposal: object) -> object:
    """Reads the many ways in which models say that they propose nothing."""
    change = proposal.get("change") if isinstance(proposal, dict) else None
    return None if str(change or "none").lower() in ("none", "null", "nothing", "no_action") else proposal


# The model is sent these classes' schemas, so a docstring here would become part of every request.
class ChangeReply(BaseModel, defer_build=True):
    change: Annotated[str, AfterValidator(_check_proposable)]
    number: Annotated[int, BeforeValidator(lambda value: str(value or 0).lstrip("#"))] = 0
    title: OneLine = ""
    text: Markdown = ""
    labels: Annotated[list[OneLine], Listed] = []
    edits: Annotated[list[EditReply], Listed] = Field(default=[], description=_ABOUT_EDITS)

    def as_proposal(self, answer: str, sources: list[Evidence]) -> Proposal:
        edits = [edit.as_edit() for edit in self.edits]
        had_secret = any(has_secret(f"{edit.path}\n{edit.old}\n{edit.new}") for edit in edits)
        fields = self.model_dump(exclude={"edits"})
        return Proposal(
            **fields, edits=[] if had_secret else edits, had_secret=had_secret, answer=answer, sources=sources
        )


class AssistantReply(Answer):
    proposal: ChangeReply | None = None


@cache
def reply_type(verbs: tuple[str, ...]) -> type[AssistantReply]:
    """Returns the form of a reply whose schema offers only these changes, and the fields that they take."""

    def narrow(schema: dict[str, Any]) -> None:
        fields = schema["properties"]
        fields["change"] = {"enum": list(verbs), "type": "string"}
        for name, verb in (("edits", OPEN_PULL), ("labels", "label"), ("number", "comment")):
            if verb not in verbs:
                del fields[name]

    class PossibleChange(ChangeReply):
        model_config = ConfigDict(json_schema_extra=narrow)

    proposal: Any = Annotated[PossibleChange | None, BeforeValidator(_none_unless_a_change)]
    return create_model("AssistantReply", __base__=AssistantReply, proposal=(proposal, None))
