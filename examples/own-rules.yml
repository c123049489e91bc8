# Five rules to start from. Copy those that you want into .github/six6.yml, and change the labels to yours.
# docs/rules.md explains each key.
rules:
  own:
    # Greet newcomers sooner than the built-in rules would tell you to.
    - name: newcomer
      when:
        kind: pull-request
        author: first-time
        reason: no-response
        turn_for: 1 working day
      say: "{author} is new here."
      next_step: Say hello, and when to expect a review.
      priority: high

    # What must not slip should have a name on it.
    - name: unowned-blocker
      when:
        kind: issue
        any_label: [blocker, "*regression*", "priority*high"]
        assigned: false
        open_for: 2 working days
      say: "It is labelled {labels}, and nobody is assigned."
      next_step: Take it, or say who will.
      priority: high
      ask:
        question: "Who owns {thread}?"
        options:
          - assign: whoever-answers

    # A report that cannot be worked on until its author says more.
    - name: missing-details
      when:
        kind: issue
        any_label: ["needs*repro*", "needs*info*", "needs*response"]
        last_word: [maintainer, nobody]
        quiet_for: 30d
      say: "It needs details from {author}, and nothing has happened since {since}."
      next_step: Close it until they come, or take the label off.
      priority: low
      ask:
        question: "Close {thread} until the details come?"
        options:
          - name: Close it kindly
            comment: |
              Thank you for the report, @{author}. We cannot go further without the details that we asked for, so we are closing it for now.
              If you add them, we will gladly look again.
            close: not-planned

    # Work that was reviewed and then left, which someone else could finish.
    - name: left-unfinished
      when:
        kind: pull-request
        author: outsider
        reason: [changes-requested, reviewed, promised]
        quiet_for: 6w
        without_labels: [up for grabs]
      say: "{author} has not come back to it after its review. It has been quiet since {since}."
      next_step: Finish it, or offer it to others.
      priority: low
      ask:
        question: "What becomes of {thread}?"
        options:
          - name: Offer it to others
            label: up for grabs
          - name: Finish it myself
            assign: whoever-answers

    # The built-in rules leave bots' pull requests alone.
    - name: waiting-update
      when:
        kind: pull-request
        author: bot
        title: [bump, update*, deps]
        open_for: 5 working days
      say: "This update has been open since {since}."
      next_step: Merge it, or close it.
