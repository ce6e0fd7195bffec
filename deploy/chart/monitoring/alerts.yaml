# Prometheus rules for Drover. They select no job or namespace, and keep both labels, so one copy serves every
# installation. Only the leader exports the fleet's figures; aggregating drops its instance, so that a change of
# leader does not make another alert of the same fault.
groups:
  - name: drover
    rules:
      - alert: DroverDown
        # The first half names an installation that has vanished. The second speaks when none is remembered.
        expr: |
          (
            count by (namespace, job) (last_over_time(drover_leader[6h]))
            unless count by (namespace, job) (drover_leader)
          )
          or absent_over_time(drover_leader[6h])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Drover process is being scraped.
          description: Copies keep running, but changes, repairs and status wait. Check the pods and the scrape.

      - alert: DroverNoLeader
        expr: max by (namespace, job) (drover_leader) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Drover runs, but no process leads.
          description: Most likely the hub is away or refuses Drover. Its /readyz and its log say why.

      - alert: DroverEdgeNotReady
        expr: max by (namespace, job, edge) (drover_edge_ready) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The edge {{ $labels.edge }} is not Ready.
          description: Changes do not reach it. `kubectl describe edge {{ $labels.edge }}` says why.

      - alert: DroverManyEdgesNotReady
        expr: |
          max by (namespace, job) (drover_edges{state="NotReady"}) >= 3
          > max by (namespace, job) (sum without (state) (drover_edges)) / 4
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} edges are not Ready, which is over a quarter of the fleet."
          description: Look for a common cause, such as Drover's network or a credential command.

      - alert: DroverCopiesFailing
        expr: sum by (namespace, job, reason) (drover_problems{reason!~"NotReady|Unreachable|Held"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Copies fail with {{ $labels.reason }} ({{ $value }}).
          description: "`drover status` names the edges, the objects and the cause."

      - alert: DroverCopiesNotReady
        # Throughout a long rollout some edge is starting its pods. So only an edge that also had such copies a quarter
        # of an hour ago counts, and one that stays broken fires the alert after 30 minutes. The sum of a large
        # fleet's unnamed edges is no edge.
        expr: |
          sum by (namespace, job) (
            max by (namespace, job, edge) (drover_problems{reason="NotReady", edge!="(others)"})
            and max by (namespace, job, edge) (drover_problems{reason="NotReady"} offset 15m)
          ) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Copies are delivered, and not ready ({{ $value }}).
          description: "`drover status` has the edge's reason, and why the worst pod waits."

      - alert: DroverRolloutHalted
        expr: max by (namespace, job, policy, reason) (drover_rollout_waiting{reason=~"Failed|Blocked"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.policy }} cannot go on ({{ $labels.reason }}).
          # A TeamPropagation's label is NAMESPACE/NAME.
          description: >-
            `drover rollout status {{ $labels.policy | reReplaceAll "(.*)/(.*)" "$2 -n $1" }}` names the wave, the edges
            and the cause.

      - alert: DroverRolloutRolledBack
        expr: max by (namespace, job, policy) (drover_rollout_rolled_back) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The edges of {{ $labels.policy }} are sent an earlier revision than the hub holds.
          description: >-
            Fix the objects on the hub, or run
            `drover rollout resume {{ $labels.policy | reReplaceAll "(.*)/(.*)" "$2 -n $1" }}`.

      - alert: DroverRolloutWindowInvalid
        expr: |
          max by (namespace, job, policy) (drover_rollout_waiting{reason="Window"})
          unless max by (namespace, job, policy) (drover_rollout_waiting_until_seconds)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.policy }} waits for a window that never opens.
          description: The policy's condition Ready names the invalid schedule or time zone.

      - alert: DroverWithdrawalsHeld
        expr: max by (namespace, job) (drover_withdrawals_held) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The brake holds a mass deletion ({{ $value }} copies).
          description: Put the hub right or, if the deletion is meant, run `drover release`.

      - alert: DroverQueueBacklog
        # The Events of objects are created at a limited rate, and nothing waits for them.
        expr: max by (namespace, job, queue) (drover_queue_depth{queue!="object-events"}) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} does not drain ({{ $value }} keys).
          description: An edge or the hub is slow, or Drover is short of processor time.

      - alert: DroverPropagationSlow
        expr: histogram_quantile(0.9, sum by (namespace, job, le) (rate(drover_propagation_seconds_bucket[5m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One change in ten takes over 10 s to reach its edge.
          description: See whether the queues are deep, or requests to edges go unanswered.

      - alert: DroverStatusWritesFailing
        expr: sum by (namespace, job) (rate(drover_status_writes_total{outcome=~"INVALID|FAILED"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The hub does not take Drover's status writes.
          description: Status on the hub may be stale. Drover's log names the objects and the hub's answer.
