# Bookkeeping for deliver.yaml and mailbox.yaml: after a copy has been reconciled, queues whatever must run next.
# The body is the copy's key. An agent loads this file too. The beans are in the package `delivery`.

- route:
    id: drover-requeue
    from:
      uri: direct:drover-requeue
      steps:
        - choice:
            when:
              # A watch event will requeue the copy when there is more to do.
              - simple: "${header.DroverRequeue} == 'ON_EVENT'"
                steps: []
              - simple: "${header.DroverRequeue} == 'AFTER_DELAY'"
                steps:
                  - to: work:copies?after=10s
              - simple: "${header.DroverRequeue} == 'IMMEDIATELY'"
                steps:
                  - to: work:copies?urgent=true
              - simple: "${header.DroverRequeue} == 'WITH_BACKOFF'"
                steps:
                  - to: work:copies?backoff=true
              # The copy has left the edge. Its Namespace and its CRD may now go too, and a workload may have lost its autoscaler.
              - simple: "${header.DroverRequeue} == 'COPY_GONE'"
                steps:
                  - split:
                      method: {ref: placement, method: recordWithdrawal}
                      steps:
                        - to: work:copies?after=200ms
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverRequeue}"}
        - filter:
            header: DroverNeed
            steps:
              - to: direct:drover-queue-prerequisite
        # The objects in a Namespace may have been waiting for it.
        - filter:
            simple: "${header.DroverKind} == 'Namespace'"
            steps:
              - split:
                  method: {ref: delivery, method: waitingFor}
                  steps:
                    - to: work:copies
        # A team's copies wait for its Namespace and its RoleBinding, and leave only after that RoleBinding.
        - filter:
            simple: "${header.DroverKind} in 'Namespace,RoleBinding'"
            steps:
              - split:
                  method: {ref: teamAccess, method: dependentsOf}
                  steps:
                    - to: work:copies
        # The edge may serve a new kind, which its next probe discovers.
        - filter:
            simple: "${header.DroverKind} == 'CustomResourceDefinition'"
            steps:
              - to: work:edges?keyHeader=DroverEdge&after=1s
        # The edge's ledger records the intent to create a Job before the Job is created.
        - filter:
            simple: "${header.DroverKind} == 'Job'"
            steps:
              - to: work:edges?keyHeader=DroverEdge&after=50ms

# The copy cannot be delivered until another exchange has provided what the header DroverNeed names.
- route:
    id: drover-queue-prerequisite
    from:
      uri: direct:drover-queue-prerequisite
      steps:
        - choice:
            when:
              - simple: "${header.DroverNeed} == 'NAMESPACE'"
                steps:
                  - split:
                      method: {ref: delivery, method: requireNamespace}
                      steps:
                        - to: work:copies?urgent=true
              - simple: "${header.DroverNeed} == 'TEAM_ACCESS'"
                steps:
                  - split:
                      method: {ref: teamAccess, method: requirePrerequisites}
                      steps:
                        - to: work:copies?urgent=true
              - simple: "${header.DroverNeed} == 'EDGE'"
                steps:
                  - to: work:edges?keyHeader=DroverEdge&after=1s
              # A kind is recorded in the edge's ledger, and watched, before its first copy is created.
              - simple: "${header.DroverNeed} == 'KIND'"
                steps:
                  - filter:
                      method: {ref: edges, method: askForKind}
                      steps:
                        - to: work:edges?keyHeader=DroverEdge
              # No other exchange has to be started for these.
              - simple: "${header.DroverNeed} in 'JOB_RECORD,ROLLOUT_ADMISSION,DRIFT_BACKOFF,TIME'"
                steps: []
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverNeed}"}
