"""The settings for the options that reach beyond the tracker."""

from typing import Annotated

from pydantic import Field

from six6_bot.protocol.setting_values import Section


class ListedWorkflow(Section):
    """A workflow to which a question's subject can be handed."""

    name: str = Field(min_length=1, max_length=60, description="What the option calls it.")
    file: str = Field(pattern=r"^[\w.-]+\.ya?ml$", description="The name of its file in `.github/workflows`.")


class Actions(Section):
    faq_file: str = Field(default="", description="The file to which a maintainer's answer can be added.")
    workflows: Annotated[list[ListedWorkflow], Field(max_length=3)] = []
