# Posts each problem and each recovery, as JSON, to the URL in the variable WEBHOOK_URL. A post that fails is repeated.
- route:
    id: post-problems
    from:
      uri: kamelet:problem-source?after={{env:WEBHOOK_AFTER:30s}}
      steps:
        - marshal: {json: {library: Jackson}}
        - removeHeaders: {pattern: "Drover*"}
        - setHeader: {name: CamelHttpUri, constant: "{{env:WEBHOOK_URL}}"}
        # The URL may hold a token, and Camel's own error for a refused post would quote it.
        - to: http:webhook.invalid?httpMethod=POST&throwExceptionOnFailure=false&responseTimeout=10000
        - filter:
            simple: "${header.CamelHttpResponseCode} >= 300"
            steps:
              - throwException:
                  exceptionType: java.io.IOException
                  message: "the webhook answered ${header.CamelHttpResponseCode}"
