paths:
  .github/workflows/*.yml:
    ignore:
      # GitHub added this scope after the pinned actionlint was released.
      - unknown permission scope "vulnerability-alerts"
