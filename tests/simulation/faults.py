"""The faults that can strike a run."""

from collections import Counter
from datetime import timedelta

from tests.fakes.model import completion, error
from tests.simulation.system import EVERY_STEP, LASTING_STEPS, Attempt


class Faults:
    """Makes runs that meet a fault.

    Each fault is a method that makes a run and returns whether the fault struck it. Only those that struck are counted,
    so that the figure is not padded with those that missed. `only` names the one method to use.
    """

    def __init__(self, system, people, rng, only=""):
        self.system = system
        self.people = people
        self.rng = rng
        self.only = only
        self.struck = Counter()

    def strike(self, has_news):
        """Makes a run with a fault that is chosen at random, and counts the fault if it struck."""
        candidates = self._candidates(has_news)
        fault = getattr(self, self.only) if self.only else self.rng.choice(candidates)
        if fault():
            self.struck[fault.__name__.replace("_", " ")] += 1

    def _candidates(self, has_news):
        """Returns the faults to choose from. Most need a run with work to do. One listed twice is twice as likely."""
        on_any_run = [self.kill_anywhere, self.read_error, self.rate_limit, self.hand_edit, self.query_timeout]
        at_a_write = [self.kill_at_a_write, self.second_run, self.error_before_a_write, self.error_after_a_write]
        on_news = [*at_a_write, *at_a_write]
        on_news += [self.lagging_lists, self.refused_push, self.model_outage, self.comment_edited, self.comment_deleted]
        on_news += [self.query_timeout, self.points_spent]
        if self._coin_toss():
            on_news += [self.issue_deleted, self.issue_transferred]
        return on_any_run + on_news if has_news else on_any_run

    def _coin_toss(self):
        return self.rng.random() < 0.5

    def _run_interrupted(self, interruption, kinds, within):
        """Makes a run that is interrupted at one of its first `within` points. Returns whether it came that far."""
        attempt = Attempt(at=self.rng.randrange(within), kinds=kinds, interruption=interruption)
        self.system.run(attempt)
        return attempt.interrupted

    def kill_anywhere(self):
        """Kills the run at a step of any kind."""
        return self._run_interrupted(self.system.kill, EVERY_STEP, within=50)

    def kill_at_a_write(self):
        """Kills the run at a step that changes or costs something."""
        kinds = self.rng.choice([LASTING_STEPS, ("write",)])
        return self._run_interrupted(self.system.kill, kinds, within=4)

    def second_run(self):
        """Makes a whole second run in the middle of the first."""
        kinds = self.rng.choice([("push", "model"), ("write",)])
        return self._run_interrupted(self.system.run, kinds, within=3)

    def _run_with_github_failing(self, method, status, message="", *, after=False, times=1):
        """Makes a run in which some requests fail. Returns whether the run made such a request."""
        github = self.system.github
        path_pattern = self.rng.choice(["/repos/", "/issues", "/comments"])
        github.fail(method, path_pattern, status, message, after=after, times=times)
        self.system.run()
        failures_left = github.faults.pop().times
        return failures_left < times

    def error_before_a_write(self):
        """Fails a write, which has no effect."""
        return self._run_with_github_failing(self.rng.choice(["POST", "POST", "PATCH"]), 502)

    def error_after_a_write(self):
        """Lets a write take effect, and loses its reply."""
        return self._run_with_github_failing(self.rng.choice(["POST", "POST", "PATCH"]), 502, after=True)

    def read_error(self):
        """Fails one read, or several."""
        return self._run_with_github_failing("GET", 500, times=self.rng.choice([1, 3, 9]))

    def rate_limit(self):
        """Refuses reads or writes for the rest of the run."""
        method = self.rng.choice(["GET", "POST"])
        return self._run_with_github_failing(method, 403, "API rate limit exceeded", times=99)

    def query_timeout(self):
        """Lets the next GraphQL query time out, or several, or every one that reads a thread whole."""
        graphql = self.system.github.graphql
        most = self.rng.choice([1, 3, 99])
        part = self.rng.choice(["query Threads", "...IssueThread"])
        timed_out = []

        def times_out(query):
            if part in query and len(timed_out) < most:
                timed_out.append(query)
                return True
            return False

        graphql.times_out = times_out
        self.system.run()
        graphql.times_out = None
        return bool(timed_out)

    def points_spent(self):
        """Makes a run in which GraphQL's hourly points are used up, or soon will be."""
        graphql = self.system.github.graphql
        points = graphql.points_left
        graphql.points_left = self.rng.choice([0, 150])
        self.system.run()
        graphql.points_left = points
        return True

    def lagging_lists(self):
        """Makes two runs while GitHub's listings are some minutes behind."""
        self.system.github.lag = timedelta(minutes=self.rng.randrange(1, 9))
        self.system.run()
        self.system.clock.advance(minutes=2)
        self.system.run()
        self.system.github.lag = timedelta(0)
        return True

    def refused_push(self):
        """Refuses the run's pushes, from its first or its second on."""
        protection = self.system.protection
        attempt = Attempt(at=self.rng.choice([0, 2]), kinds=("push",), interruption=protection.refuse_pushes)
        self.system.run(attempt)
        protection.take_pushes()
        return attempt.interrupted

    def model_outage(self):
        """Makes a tick in which the model gives only errors or empty replies."""
        model = self.system.model
        requests_before = len(model.requests)
        scripts = model.scripts
        default = model.default
        model.always(self.rng.choice([error(500, "Down"), error(401, "No"), error(429, "Busy"), completion("")]))
        self.system.run(command="tick")
        model.scripts = scripts
        model.default = default
        return len(model.requests) > requests_before

    def _act_before_or_during_a_run(self, act):
        """Calls `act` before the bot has read what it touches, or between the bot's reading and its replying."""
        acted_during_a_run = False
        if self._coin_toss():
            acted_during_a_run = self._run_interrupted(act, ("push",), within=2)
        if not acted_during_a_run:
            act()
            self.system.run()
        return True

    def hand_edit(self):
        """Has a person edit the state branch."""
        return self._act_before_or_during_a_run(self.people.edit_state)

    def comment_edited(self):
        """Has a person edit a command."""
        return self._act_before_or_during_a_run(self.people.edit_comment)

    def comment_deleted(self):
        """Has a person delete a command."""
        return self._act_before_or_during_a_run(self.people.delete_comment)

    def issue_deleted(self):
        """Has a person delete an issue that the bot writes on."""
        return self._act_before_or_during_a_run(lambda: self.people.remove_issue(transfer=False))

    def issue_transferred(self):
        """Has a person transfer an issue that the bot writes on."""
        return self._act_before_or_during_a_run(lambda: self.people.remove_issue(transfer=True))
