# What the dialects' own routes share: one write to an object of theirs on the hub, or to their marks on a user's.
#
# The body is the amendment, and the header DroverJob the key that the caller has taken from its queue. Afterwards the
# header DroverAgain is set if that key must be run again, since no event may bring it back.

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
                  # A policy's status tells of a refusal.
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
