# The route by which kcp.yaml and kubestellar.yaml make one write to the hub: to one of the dialect's objects, or to its
# markers, which are the labels and annotations that it keeps on users' objects.
#
# The body is a HubWrite, and the header DroverJob is the key that the caller took from its queue. The route sets the
# header DroverAgain if the caller must requeue that key, since no watch event may follow.

- route:
    id: drover-dialect-write
    from:
      uri: direct:drover-dialect-write
      steps:
        - removeHeader: {name: DroverHubOutcome}
        - bean: {ref: dialects, method: classify}
        - choice:
            when:
              - simple: "${header.DroverHubWrite} == 'None'"
                steps:
                  - split:
                      method: {ref: dialects, method: recordInSync}
                      steps:
                        - to: work:status?after=500ms
              - simple: "${header.DroverHubWrite} == 'Write'"
                steps:
                  - to: apply:hub
                  # A policy's status reports the writes that the hub has rejected.
                  - split:
                      method: {ref: dialects, method: recordResult}
                      steps:
                        - to: work:status?after=500ms
                  - filter:
                      simple: "${header.DroverHubOutcome} in 'INVALID,FAILED'"
                      steps:
                        - bean: {ref: dialects, method: describeFailure}
                        - log:
                            logName: dev.drover.status
                            loggingLevel: WARN
                            message: "Will try again, since ${body}"
              # The dialect needs facts that have not arrived yet.
              - simple: "${header.DroverHubWrite} == 'Wait'"
                steps: []
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverHubWrite}"}
        - filter:
            simple: "${header.DroverHubWrite} != 'None' && ${header.DroverHubOutcome} != 'WRITTEN'"
            steps:
              - setHeader: {name: DroverAgain, constant: "true"}
