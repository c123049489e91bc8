"""The rules that a project writes for itself, in the setting `rules.own`. docs/rules.md describes them."""
