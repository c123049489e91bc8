"""Makes a bot's dashboard, and reads it as a person would who has scripts turned off."""

import shlex

import lxml.html

from tests.fakes.deployment import six6


class Page:
    """A dashboard's elements, without those that only a script would show."""

    def __init__(self, path):
        self.path = path
        self.root = lxml.html.fromstring(path.read_text())
        for element in self.root.xpath("//*[@hidden] | //script | //style"):
            element.drop_tree()

    def texts(self, xpath):
        """Returns the words of each element that an XPath finds."""
        return [" ".join(element.text_content().split()) for element in self.root.xpath(xpath)]

    def text(self, element_id=""):
        """Returns the words of the element with this id, or of the whole page."""
        return " ".join(self.texts(f"//*[@id='{element_id}']" if element_id else "//body"))

    def rows(self, element_id):
        """Returns the words of each row within the element with this id."""
        return self.texts(f"//*[@id='{element_id}']//*[contains(concat(@class, ' '), 'row ')]")

    def table(self, element_id):
        """Returns the cells of each line of the table within the element with this id, without its head."""
        lines = self.root.xpath(f"//*[@id='{element_id}']//tr[td]")
        return [[" ".join(" ".join(cell.itertext()).split()) for cell in line] for line in lines]

    def links(self, element_id):
        return self.root.xpath(f"//*[@id='{element_id}']//a/@href")

    def command(self, name):
        """Returns the first command of this name that the page offers."""
        commands = self.texts("//code[contains(@class, 'command')]")
        return next(command for command in commands if f"six6 {name}" in command)

    @property
    def state(self):
        return self.text("state")


def page_of(mind, *options, code=0, **variables):
    """Runs `six6 dashboard`, and returns the page."""
    path = mind.checkout.parent / "page.html"
    result = mind.six6("dashboard", "--output", path, *options, **variables)
    assert result.code == code, result.err
    return Page(path)


def paste(command, variables):
    """Does what a shell would with one of a local page's commands, wherever that shell is."""
    cd, folder, then, program, *arguments = shlex.split(command)
    assert (cd, then, program) == ("cd", "&&", "six6")
    result = six6(folder, variables, *arguments)
    assert result.code == 0, result.err
    return result


def paste_for(mind, command):
    """Pastes a command at the present time of a test's bot."""
    return paste(command, mind.variables | {"SIX6_NOW": mind.clock.tick()})
