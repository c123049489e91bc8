name: six6-bot
description: One run of six6-bot. It reads what is new, thinks, asks what needs deciding, and applies the answers.

inputs:
  command:
    description: "`run` does everything that is due. `tick` also makes the models look at once."
    default: run
  github-token:
    description: "Needs `contents: write` and `issues: write`. If it is a person's, the bot posts with the workflow's own token where it can."
    default: ${{ github.token }}
  app-id:
    description: With `app-key`, the bot acts as that GitHub App, and `github-token` is not used.
    default: ""
  app-key:
    description: The App's private key.
    default: ""
  dashboard:
    description: Set to `true` to write the dashboard after the run.
    default: "false"
  can-rerun:
    description: "Set to `true` if the token has `actions: write`, so that questions offer re-runs and workflows."
    default: "false"
  llm-api-key:
    description: The model's key. With none, rules work alone.
    default: ""
  llm-api-base:
    description: The base URL of an OpenAI-compatible endpoint.
    default: ""
  llm-model:
    description: The model's name.
    default: ""
  tavily-api-key:
    description: Gives the models web search.
    default: ""
  notify:
    description: Apprise addresses, separated by spaces, that get questions, reminders and the morning's news.
    default: ""
  secrets:
    description: "`NAME=value` lines, for the further variables that the settings or a persona name."
    default: ""

outputs:
  dashboard:
    description: The dashboard's file, if one was written.
    value: ${{ steps.six6.outputs.dashboard }}
  shards:
    description: The jobs that `fleet plan` made, as JSON.
    value: ${{ steps.six6.outputs.shards }}

runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
      with:
        enable-cache: false
        working-directory: ${{ github.action_path }}

    - name: Install six6-bot
      id: install
      shell: bash
      # From the action's own folder, so that the watched project's Python and uv settings have no say.
      working-directory: ${{ github.action_path }}
      env:
        NOTIFIES: ${{ inputs.notify != '' || contains(inputs.secrets, 'SIX6_NOTIFY=') }}
      run: |
        uv venv --quiet --clear --no-project --python '>=3.11' "$RUNNER_TEMP/six6-venv"
        # The libraries for calendars, feeds and pages are installed only where the settings name one.
        extras=
        if grep -Eqs '^[^#]*\b(calendars|feeds|hosts)\b' "$GITHUB_WORKSPACE"/.github/six6.y*ml; then extras+=,senses; fi
        if [ "$NOTIFIES" = true ] || [ -n "${SIX6_NOTIFY:-}" ]; then extras+=,notify; fi
        # So is search by meaning, where they set `models.meaning`. Its line names the cache of the model.
        meaning=$(grep -Ehs '^[^#]*\bmeaning *:' "$GITHUB_WORKSPACE"/.github/six6.y*ml | grep -Eiv 'meaning *: *(off|false)\b' || true)
        if [ -n "$meaning" ]; then
          extras+=,meaning
          echo "model=$(cksum <<<"$meaning" | cut -d ' ' -f 1)" >>"$GITHUB_OUTPUT"
        fi
        uv pip install --quiet --python "$RUNNER_TEMP/six6-venv" --constraint constraints.txt ".${extras:+[${extras#,}]}"

    - if: steps.install.outputs.model
      uses: actions/cache@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/six6-model
        key: six6-model-${{ steps.install.outputs.model }}

    - name: Run six6-bot
      id: six6
      shell: bash
      env:
        HF_HUB_CACHE: ${{ runner.temp }}/six6-model
        SIX6_COMMAND: ${{ inputs.command }}
        SIX6_DASHBOARD: ${{ inputs.dashboard }}
        SIX6_APP_ID: ${{ inputs.app-id }}
        SIX6_APP_KEY: ${{ inputs.app-key }}
        SIX6_SECRETS: ${{ inputs.secrets }}
        SIX6_NOTIFY: ${{ inputs.notify || env.SIX6_NOTIFY }}
        SIX6_CAN_RERUN: ${{ inputs.can-rerun }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        SIX6_WORKFLOW_TOKEN: ${{ github.token }}
        LLM_API_KEY: ${{ inputs.llm-api-key }}
        LLM_API_BASE: ${{ inputs.llm-api-base }}
        LLM_MODEL: ${{ inputs.llm-model }}
        TAVILY_API_KEY: ${{ inputs.tavily-api-key }}
      run: |
        six6() { "$RUNNER_TEMP/six6-venv/bin/six6" "$@" --live --base-dir "$RUNNER_TEMP/six6"; }
        read -ra words <<<"$SIX6_COMMAND"
        status=0
        six6 "${words[@]}" || status=$?
        # A run that failed is when the dashboard is wanted most.
        if [ "$SIX6_DASHBOARD" = true ]; then six6 dashboard; fi
        exit "$status"
