# The bookkeeping of status.yaml, which feeds these routes: policies, retries, the hub's own controllers, pod
# diagnoses and dialects. The beans are in dev.drover.status.

# A policy's status counts the copies of its objects, so it follows theirs.
- route:
    id: drover-enqueue-policy-status
    from:
      uri: direct:drover-enqueue-policy-status
      steps:
        - split:
            method: {ref: status, method: policiesOf}
            steps:
              - to: work:status?after=500ms
        # A policy that has ceased to select an object still counts it, and a team's lists the copies that cannot be
        # withdrawn from its namespace. This route is the only reader of the two cursors.
        - split:
            method: {ref: status, method: advanceCursors}
            steps:
              - to: work:status?after=500ms

# The object's policies list the refusal as a problem. A stale write needs no retry, since a watch event follows.
- route:
    id: drover-retry-refused-status
    from:
      uri: direct:drover-retry-refused-status
      steps:
        - filter:
            simple: "${header.DroverHubOutcome} in 'INVALID,FAILED'"
            steps:
              - log: {logName: dev.drover.status, loggingLevel: WARN, message: "${body}"}
              - to: work:status?keyHeader=DroverObject&backoff=true
              - to: direct:drover-enqueue-policy-status

# Lists a hub controller in the ConfigMap status-controllers, so that a restart does not fight it again.
- route:
    id: drover-yield-status
    from:
      uri: direct:drover-yield-status
      steps:
        - log: {logName: dev.drover.status, message: "${body.notice}"}
        - bean: {ref: status, method: addToControllerList}
        - filter:
            simple: "${body} == false"
            steps:
              - to: work:status?keyHeader=DroverObject&backoff=true

# A controller that is taken out of status-controllers at once loses the statuses that it wrote.
- route:
    id: drover-status-controllers-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: ConfigMap, status: false, listed: false, keys: true}
      steps:
        - split:
            method: {ref: status, method: affectedByControllerList}
            steps:
              - to: work:status

# Most copies that a policy has begun to list as not ready become ready before their pods need to be read.
- route:
    id: drover-enqueue-pod-reads
    from:
      uri: direct:drover-enqueue-pod-reads
      steps:
        - split:
            header: DroverNewlyNotReady
            steps:
              - to: work:pods?after=2s

# The hub has no pods, so a NotReady problem says what is wrong with the edge's pods. Status never waits for this route.
- route:
    id: drover-pods
    from:
      uri: work:pods?concurrency=1
      steps:
        - filter:
            method: {ref: pods, method: isListed}
            steps:
              # A pod's reason can change while its workload's status does not.
              - setHeader:
                  name: DroverDelay
                  method: {ref: pods, method: interval}
              - to: work:pods?afterHeader=DroverDelay
              - bean: {ref: pods, method: diagnose}
              - split:
                  simple: "${body}"
                  steps:
                    - to: work:status?after=500ms

# A dialect may keep objects and marks of its own on the hub, which follow from the same facts as the status.
- route:
    id: drover-notify-dialects
    from:
      uri: direct:drover-notify-dialects
      steps:
        - filter:
            method: {ref: dialects, method: areListening}
            steps:
              - setBody: {header: DroverObject}
              - recipientList:
                  method: {ref: dialects, method: listeners}
