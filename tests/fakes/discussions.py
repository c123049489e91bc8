"""The Discussions of a repository on the fake GitHub. They are numbered with the issues, and REST has none."""


class Discussions:
    """The part of `Repo` that is about Discussions."""

    def __init__(self):
        super().__init__()
        self.has_discussions = False
        self.discussions = {}

    def discuss(self, title, body="", by="user", *, is_question=True):
        """Starts a discussion, in a category that takes answers or in another, and returns its number."""
        self.has_discussions = True
        number = next(self.numbers)
        self.discussions[number] = self._new_post(by, body) | {
            "number": number,
            "title": title,
            "html_url": f"{self.web}/discussions/{number}",
            "is_question": is_question,
            "answered_at": None,
            "closed_at": None,
            "comments": [],
        }
        return number

    def comment_on_discussion(self, number, body, by="owner", *, reply_to=None):
        """Comments on a discussion, or replies to one of its comments, and returns the new comment."""
        discussion = self.discussions[number]
        comment = self._new_post(by, body) | {"comments": []}
        comment["html_url"] = f"{discussion['html_url']}#discussioncomment-{comment['id']}"
        (reply_to or discussion)["comments"].append(comment)
        discussion["updated_at"] = comment["created_at"]
        return comment

    def choose_answer(self, number):
        """Marks a question as answered. It is not known whether that moves `updated_at`, so here it does not."""
        self.discussions[number]["answered_at"] = self.hub.clock.tick()

    def close_discussion(self, number):
        self.edit(self.discussions[number], closed_at=self.hub.clock.tick())
