# Prometheus rules for one fleet, whose three services are scraped as job="baleen".
groups:
  - name: baleen
    rules:
      - alert: BaleenNoLeader
        expr: absent(baleen_frontier_leading{job="baleen"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No frontier leads, so no run starts or moves.
          description: Look at the frontiers' logs, and at whether most NATS servers are up.
      - alert: BaleenNoWorkers
        expr: absent(baleen_jobs_in_hand{job="baleen"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker is up.
          description: Runs wait, and lose nothing until their deadlines.
      - alert: BaleenNoScanPool
        expr: absent(baleen_scans_in_hand{job="baleen"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No scan pool is up.
          description: Workers wait with their pages. A scan pool exits at its start if a scanner fails its probe.
      - alert: BaleenStoreDown
        expr: min by (job) (baleen_store_up{job="baleen"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The frontier cannot read the store.
          description: Runs go on when it is back. The leading frontier's log has the error.
      - alert: BaleenRunsHeld
        expr: sum by (job) (baleen_runs_held{job="baleen"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Runs wait for the store to take writes.
          description: The store is full, down or refusing the frontier's keys. Nothing is lost.
      - alert: BaleenScannerFailures
        expr: sum by (job) (increase(baleen_scan_seconds_count{job="baleen", result="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Pages were blocked because the scanner failed on them.
          description: Look at the scan pool's log, CPU and memory, and at BALEEN_SCANNER_TIMEOUT.
      - alert: BaleenScannersRestarting
        expr: sum by (job) (increase(baleen_scanner_restarts_total{job="baleen"}[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Scanner processes keep failing.
          description: Each text is tried on another process before its page is blocked.
      - alert: BaleenJobsWaiting
        expr: sum by (job) (baleen_jobs_ready{job="baleen"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Jobs have waited for a worker for half an hour.
          description: Add workers, or scan pools if the scan stage takes most of a job's time.
      - alert: BaleenRenderJobsWaiting
        expr: sum by (job) (baleen_render_jobs_ready{job="baleen"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Pages have waited for a browser for half an hour.
          description: Add workers with a browser.
      - alert: BaleenBrowsersDoNotStart
        expr: sum by (job) (increase(baleen_renders_total{job="baleen", result="browser-start"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A worker cannot start its browser, so pages that need one fail.
          description: Most often the container does not allow the user namespaces of Chromium's sandbox.
      - alert: BaleenJobsLost
        expr: sum by (job) (rate(baleen_jobs_republished_total{job="baleen"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: NATS keeps losing jobs.
          description: The frontier publishes them again, which costs time. Look for NATS restarts.
      - alert: BaleenMostPagesFail
        expr: >-
          sum by (job) (rate(baleen_pages_total{job="baleen", outcome="failed"}[10m]))
          > 0.5 * sum by (job) (rate(baleen_pages_total{job="baleen"}[10m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than half of all pages fail.
          description: The dashboard gives the reasons. DNS_FAILED or FETCH_TIMEOUT on every site points at the workers' network.
      - alert: BaleenAPIErrors
        expr: >-
          sum by (job) (rate(baleen_api_requests_total{job="baleen", status=~"5.."}[5m]))
          > 0.05 * sum by (job) (rate(baleen_api_requests_total{job="baleen"}[5m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than one API request in twenty ends in a server error.
          description: The frontiers' request logs give the route and the request id.
