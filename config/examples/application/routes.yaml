# Mirrors two kinds in one namespace to one edge, with no Propagation.
- route:
    id: mirror
    from:
      uri: kamelet:hub-source?kinds=ConfigMap,Deployment&status=false
      steps:
        - filter:
            simple: "${header.DroverNamespace} == '{{mirror.namespace}}' && ${header.DroverName} != 'kube-root-ca.crt'"
            steps:
              - to: kamelet:edge-sink?owner=mirror&edge={{mirror.edge}}
              - log: "${header.DroverOutcome} ${header.DroverKind} ${header.DroverName}"

- route:
    id: mirror-status
    from:
      uri: kamelet:edge-source?owner=mirror&kinds=Deployment
      steps:
        - to: kamelet:status-sink?owner=mirror

- route:
    id: log-problems
    from:
      uri: kamelet:problem-source?after=2s
      steps:
        - log: "${body[type]}: ${body[object]} on ${body[cluster]} is ${body[reason]}"
