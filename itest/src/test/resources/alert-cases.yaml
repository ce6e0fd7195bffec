# For `promtool test rules`. In each case the namespace "bad" has the fault, and the others come close and stay quiet.
# A check without exp_alerts expects none.
rule_files: [../../../../deploy/chart/monitoring/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'drover_leader{namespace="bad", job="d"}', values: 1x9 stale}
      - {series: 'drover_leader{namespace="good", job="d", pod="old"}', values: 1x9 stale}
      - {series: 'drover_leader{namespace="good", job="d", pod="new"}', values: _x11 1x30}
    alert_rule_test:
      - {alertname: DroverDown, eval_time: 14m}
      - alertname: DroverDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bad, job: d}
            exp_annotations:
              summary: No Drover process is being scraped.
              description: Copies keep running, but changes, repairs and status wait. Check the pods and the scrape.

  - interval: 1m
    input_series:
      - {series: 'up{namespace="other", job="d"}', values: 1x30}
    alert_rule_test:
      - {alertname: DroverDown, eval_time: 4m}
      - alertname: DroverDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Drover process is being scraped.
              description: Copies keep running, but changes, repairs and status wait. Check the pods and the scrape.

  - interval: 1m
    input_series:
      - {series: 'drover_leader{namespace="bad", job="d"}', values: 0x9}
      - {series: 'drover_leader{namespace="good", job="d", pod="a"}', values: 0x9}
      - {series: 'drover_leader{namespace="good", job="d", pod="b"}', values: 1x9}
    alert_rule_test:
      - {alertname: DroverNoLeader, eval_time: 1m}
      - alertname: DroverNoLeader
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bad, job: d}
            exp_annotations:
              summary: Drover runs, but no process leads.
              description: Most likely the hub is away or refuses Drover. Its /readyz and its log say why.

  - interval: 1m
    input_series:
      - {series: 'drover_edge_ready{namespace="bad", job="d", edge="e1", pod="old"}', values: 0x5 stale}
      - {series: 'drover_edge_ready{namespace="bad", job="d", edge="e1", pod="new"}', values: _x6 0x9}
      - {series: 'drover_edge_ready{namespace="bad", job="d", edge="e2"}', values: 0x5 1x9}
      - {series: 'drover_edge_ready{namespace="good", job="d", edge="e1"}', values: 1x15}
    alert_rule_test:
      - {alertname: DroverEdgeNotReady, eval_time: 9m}
      - alertname: DroverEdgeNotReady
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d, edge: e1}
            exp_annotations:
              summary: The edge e1 is not Ready.
              description: Changes do not reach it. `kubectl describe edge e1` says why.

  - interval: 1m
    input_series:
      - {series: 'drover_edges{namespace="bad", job="d", state="NotReady"}', values: 3x9}
      - {series: 'drover_edges{namespace="bad", job="d", state="Ready"}', values: 1x9}
      - {series: 'drover_edges{namespace="small", job="d", state="NotReady"}', values: 2x9}
      - {series: 'drover_edges{namespace="small", job="d", state="Ready"}', values: 0x9}
      - {series: 'drover_edges{namespace="large", job="d", state="NotReady"}', values: 3x9}
      - {series: 'drover_edges{namespace="large", job="d", state="Ready"}', values: 9x9}
    alert_rule_test:
      - {alertname: DroverManyEdgesNotReady, eval_time: 4m}
      - alertname: DroverManyEdgesNotReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bad, job: d}
            exp_annotations:
              summary: 3 edges are not Ready, which is over a quarter of the fleet.
              description: Look for a common cause, such as Drover's network or a credential command.

  - interval: 1m
    input_series:
      - {series: 'drover_problems{namespace="bad", job="d", edge="e1", reason="Rejected"}', values: 2x20}
      - {series: 'drover_problems{namespace="bad", job="d", edge="e2", reason="Rejected"}', values: 1x20}
      - {series: 'drover_problems{namespace="good", job="d", edge="e1", reason="NotReady"}', values: 1x20}
      - {series: 'drover_problems{namespace="good", job="d", edge="e1", reason="Unreachable"}', values: 1x20}
      - {series: 'drover_problems{namespace="good", job="d", edge="e1", reason="Held"}', values: 1x20}
    alert_rule_test:
      - {alertname: DroverCopiesFailing, eval_time: 14m}
      - alertname: DroverCopiesFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d, reason: Rejected}
            exp_annotations:
              summary: Copies fail with Rejected (3).
              description: "`drover status` names the edges, the objects and the cause."

  - interval: 1m
    input_series:
      - {series: 'drover_problems{namespace="bad", job="d", edge="e1", reason="NotReady"}', values: 2x40}
      - {series: 'drover_problems{namespace="good", job="d", edge="e1", reason="NotReady"}', values: 2x20 stale}
      - {series: 'drover_problems{namespace="huge", job="d", edge="(others)", reason="NotReady"}', values: 9x40}
      # A healthy rollout, in which one edge after another takes 12 minutes to be ready.
      - {series: 'drover_problems{namespace="rollout", job="d", edge="e1", reason="NotReady"}', values: 2x12 stale}
      - {series: 'drover_problems{namespace="rollout", job="d", edge="e2", reason="NotReady"}', values: _x12 2x12 stale}
      - {series: 'drover_problems{namespace="rollout", job="d", edge="e3", reason="NotReady"}', values: _x24 2x12 stale}
    alert_rule_test:
      - {alertname: DroverCopiesNotReady, eval_time: 29m}
      - alertname: DroverCopiesNotReady
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d}
            exp_annotations:
              summary: Copies are delivered, and not ready (2).
              description: "`drover status` has the edge's reason, and why the worst pod waits."

  - interval: 1m
    input_series:
      - {series: 'drover_withdrawals_held{namespace="bad", job="d"}', values: 0x4 600x9}
      - {series: 'drover_withdrawals_held{namespace="good", job="d"}', values: 0x15}
    alert_rule_test:
      - {alertname: DroverWithdrawalsHeld, eval_time: 4m}
      - alertname: DroverWithdrawalsHeld
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bad, job: d}
            exp_annotations:
              summary: The brake holds a mass deletion (600 copies).
              description: Put the hub right or, if the deletion is meant, run `drover release`.

  - interval: 1m
    input_series:
      - {series: 'drover_queue_depth{namespace="bad", job="d", queue="copies"}', values: 101x20}
      - {series: 'drover_queue_depth{namespace="good", job="d", queue="copies"}', values: 9000-900x9 100x10}
      - {series: 'drover_queue_depth{namespace="good", job="d", queue="object-events"}', values: 50000-1200x20}
    alert_rule_test:
      - {alertname: DroverQueueBacklog, eval_time: 14m}
      - alertname: DroverQueueBacklog
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d, queue: copies}
            exp_annotations:
              summary: The queue copies does not drain (101 keys).
              description: An edge or the hub is slow, or Drover is short of processor time.

  - interval: 1m
    input_series:
      - {series: 'drover_propagation_seconds_bucket{namespace="bad", job="d", le="10.0"}', values: 0+80x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="bad", job="d", le="30.0"}', values: 0+100x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="bad", job="d", le="+Inf"}', values: 0+100x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="good", job="d", le="10.0"}', values: 0+95x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="good", job="d", le="30.0"}', values: 0+100x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="good", job="d", le="+Inf"}', values: 0+100x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="idle", job="d", le="10.0"}', values: 0+0x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="idle", job="d", le="30.0"}', values: 0+0x30}
      - {series: 'drover_propagation_seconds_bucket{namespace="idle", job="d", le="+Inf"}', values: 0+0x30}
    alert_rule_test:
      - {alertname: DroverPropagationSlow, eval_time: 14m}
      - alertname: DroverPropagationSlow
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d}
            exp_annotations:
              summary: One change in ten takes over 10 s to reach its edge.
              description: See whether the queues are deep, or requests to edges go unanswered.

  - interval: 1m
    input_series:
      - {series: 'drover_status_writes_total{namespace="bad", job="d", outcome="FAILED"}', values: 0+2x30}
      - {series: 'drover_status_writes_total{namespace="good", job="d", outcome="FAILED"}', values: 0 5x30}
      - {series: 'drover_status_writes_total{namespace="good", job="d", outcome="STALE"}', values: 0+9x30}
    alert_rule_test:
      - {alertname: DroverStatusWritesFailing, eval_time: 14m}
      - alertname: DroverStatusWritesFailing
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d}
            exp_annotations:
              summary: The hub does not take Drover's status writes.
              description: Status on the hub may be stale. Drover's log names the objects and the hub's answer.

  - interval: 1m
    input_series:
      - {series: 'drover_rollout_waiting{namespace="bad", job="d", policy="shop", reason="Failed"}', values: 1x9}
      - {series: 'drover_rollout_waiting{namespace="bad", job="d", policy="team-a/till", reason="Blocked"}', values: 1x9}
      - {series: 'drover_rollout_waiting{namespace="bad", job="d", policy="night", reason="Window"}', values: 1x9}
      - {series: 'drover_rollout_rolled_back{namespace="bad", job="d", policy="web"}', values: 1x9}
      - {series: 'drover_rollout_waiting{namespace="good", job="d", policy="shop", reason="Failed"}', values: 1x2 stale}
    alert_rule_test:
      - {alertname: DroverRolloutHalted, eval_time: 4m}
      - alertname: DroverRolloutHalted
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d, policy: shop, reason: Failed}
            exp_annotations:
              summary: The rollout of shop cannot go on (Failed).
              description: "`drover rollout status shop` names the wave, the edges and the cause."
          - exp_labels: {severity: warning, namespace: bad, job: d, policy: team-a/till, reason: Blocked}
            exp_annotations:
              summary: The rollout of team-a/till cannot go on (Blocked).
              description: "`drover rollout status till -n team-a` names the wave, the edges and the cause."
      - alertname: DroverRolloutRolledBack
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d, policy: web}
            exp_annotations:
              summary: The edges of web are sent an earlier revision than the hub holds.
              description: Fix the objects on the hub, or run `drover rollout resume web`.
      - alertname: DroverRolloutWindowInvalid
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bad, job: d, policy: night}
            exp_annotations:
              summary: The rollout of night waits for a window that never opens.
              description: The policy's condition Ready names the invalid schedule or time zone.

  # A soak, a window and an approval hold copies for an hour, and nothing fires.
  - interval: 1m
    input_series:
      - {series: 'drover_rollout_waiting{namespace="good", job="d", policy="shop", reason="Soak"}', values: 1x60}
      - {series: 'drover_rollout_waiting{namespace="good", job="d", policy="night", reason="Window"}', values: 1x60}
      - {series: 'drover_rollout_waiting{namespace="good", job="d", policy="till", reason="Approval"}', values: 1x60}
      - {series: 'drover_rollout_waiting_until_seconds{namespace="good", job="d", policy="night"}', values: 9000x60}
      - {series: 'drover_rollout_rolled_back{namespace="good", job="d", policy="shop"}', values: 0x60}
      - {series: 'drover_problems{namespace="good", job="d", edge="e1", reason="Held"}', values: 3x60}
      - {series: 'drover_copies{namespace="good", job="d", state="Held"}', values: 3x60}
    alert_rule_test:
      - {alertname: DroverRolloutHalted, eval_time: 60m}
      - {alertname: DroverRolloutRolledBack, eval_time: 60m}
      - {alertname: DroverRolloutWindowInvalid, eval_time: 60m}
      - {alertname: DroverCopiesFailing, eval_time: 60m}
      - {alertname: DroverCopiesNotReady, eval_time: 60m}
