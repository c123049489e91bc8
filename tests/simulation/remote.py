"""The push protection of the simulated remote."""

from tests.fakes.push_protection import PushProtection


class Protection(PushProtection):
    """Push protection that starts Python only for a push in which grep finds a secret, and that can refuse all."""

    def __init__(self, deployment):
        super().__init__(deployment)
        self._deployment = deployment
        self._scan = (deployment.origin / "hooks" / "pre-receive").read_text().splitlines()[-1]
        self._patterns = deployment.origin / "secrets.txt"
        self._patterns.touch()
        self.take_pushes()

    def add(self, *secrets):
        """Refuses these texts too. None may be on the branch yet, since grep sees only what a push changes."""
        super().add(*secrets)
        for secret in secrets:
            with self._patterns.open("a") as patterns:
                patterns.write(f"{secret}\n")

    def refuse_pushes(self):
        """Refuses every push, as a branch rule does."""
        self._deployment.hook("exit 1")

    def take_pushes(self):
        """Takes every push that holds no secret."""
        self._deployment.hook(
            "read old new ref\n"
            f"git log --patch --text $new --not --all | grep -qFf {self._patterns.name} || exit 0\n"
            f'echo "$old $new $ref" | {self._scan}'
        )
