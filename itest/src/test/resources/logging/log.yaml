# For JsonLogIT. Logs the text of each copy under three names, and fails on a Secret with all of it in the message.
- route:
    from:
      uri: direct:drover-transform
      steps:
        - filter:
            simple: "${header.DroverKind} == 'Secret'"
            steps:
              - throwException: {exceptionType: java.lang.IllegalStateException, message: "cannot stand ${body}"}
        - filter:
            simple: "${header.DroverKind} == 'ConfigMap'"
            steps:
              - log: {logName: io.fabric8.silenced, loggingLevel: ERROR, message: "${body[data][text]}"}
              - log: {logName: example.quiet, loggingLevel: DEBUG, message: "${body[data][text]}"}
              - log: {logName: example.heard, loggingLevel: WARN, message: "${body[data][text]}"}
