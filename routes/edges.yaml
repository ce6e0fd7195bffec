# Reconciles the connection to each edge: every few seconds, and when its EdgeCluster, its credentials or its mailbox
# change. probe.yaml has the steps for a push edge. The bean `edges` is in dev.drover.edge.

- route:
    id: drover-edges
    from:
      uri: work:edges?threads=2
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - bean: {ref: edges, method: rememberState}
        # Forgets an edge that is deleted or has switched to another transport. Nothing on the edge is touched.
        - bean: {ref: transports, method: resetIfSwitched}
        - bean: {ref: transports, method: select}
        - choice:
            when:
              - simple: "${header.DroverTransport} == 'PULL'"
                steps:
                  - filter:
                      method: {ref: mailboxWatches, method: arePending}
                      steps:
                        - to: work:mailroom?key=hub
                  - to: direct:drover-import-reports
              - simple: "${header.DroverTransport} == 'GATEWAY'"
                steps:
                  - to: direct:drover-check-gateway-edge
              - simple: "${header.DroverTransport} == 'PUSH'"
                steps:
                  - to: direct:drover-contact-edge
              # The EdgeCluster is deleted.
              - simple: "${header.DroverTransport} == null"
                steps:
                  - to: direct:drover-edge-changed
                  - to: direct:drover-revoke-agent
                  - stop: {}
            otherwise:
              steps:
                - throwException:
                    exceptionType: java.lang.IllegalStateException
                    message: "Unexpected ${header.DroverTransport}"
        - to: direct:drover-finish-probe
        - bean: {ref: status, method: edgeCluster}
        - to: work:status

# Connects to a push edge with the kubeconfig from its Secret, and probes it.
- route:
    id: drover-contact-edge
    from:
      uri: direct:drover-contact-edge
      steps:
        - doTry:
            steps:
              - filter:
                  method: {ref: edges, method: mustReadSecret}
                  steps:
                    - to: kubernetes-secrets:hub?operation=getSecret
                    - bean: {ref: edges, method: connect}
              - to: direct:drover-probe-edge
              # Watches the edge's own objects that a dialect asks for. They feed that dialect's routes.
              - bean: {ref: edges, method: syncLocalWatch}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: edges, method: recordProbeFailure}
        - setHeader:
            name: DroverDelay
            method: {ref: edges, method: nextProbeDelay}

# Three watches follow every mailbox. They feed mailbox.yaml.
- route:
    id: drover-mailroom
    from:
      uri: work:mailroom?key=hub
      steps:
        - bean: {ref: mailboxWatches, method: startOrStop}
        - to: work:mailroom?key=hub&after=2s
