- route:
    id: log-secrets
    from:
      uri: kamelet:hub-source?kinds=secret&listed=false
      steps:
        - log: "Saw ${body}"
        - to: log:secrets?showAll=true
- route:
    id: send-beside
    from:
      uri: kamelet:hub-source?kinds=ConfigMap
      steps:
        - filter:
            simple: "${header.DroverName} == 'beside'"
            steps:
              - to: kamelet:edge-sink?owner=beside&edge=edge-2
- route:
    id: follow-beside
    from:
      uri: kamelet:edge-source?owner=beside&kinds=ConfigMap&listed=false
      steps:
        - log: "Mine: ${body[metadata][name]} on ${header.DroverEdge}, deleted: ${header.DroverDeleted}"
- route:
    id: follow-drover
    from:
      uri: kamelet:edge-source?kinds=Deployment&listed=false
      steps:
        - log: "Drover's: ${body[metadata][name]} has ${body[status]?[readyReplicas]}, ready: ${header.DroverReady}"
