# Keeps in memory the content of the hub objects that something needs, and only the metadata of all others.
#
# While a selected object lacks its content, the verdict on its copies is Unknown, and they stay as they are.
# The bean is in dev.drover.hub.

# hub.yaml calls this for each object that it places, which it does whenever the policies that select it have changed.
- route:
    id: drover-review-content
    from:
      uri: direct:drover-review-content
      steps:
        - split:
            method: {ref: contents, method: review}
            steps:
              # The delay gathers a batch, which one list can read.
              - to: work:contents?after=20ms

# policies.yaml calls this before it puts a choice into force. What cannot be read here is left to the next route.
- route:
    id: drover-read-policy-content
    from:
      uri: direct:drover-read-policy-content
      steps:
        - filter:
            method: {ref: contents, method: isNewPolicy}
            steps:
              - bean: {ref: contents, method: readForPolicy}

- route:
    id: drover-contents
    from:
      uri: work:contents?concurrency=4
      steps:
        - setProperty: {name: DroverAwaitedKind, simple: "${body}"}
        - bean: {ref: contents, method: readAwaited}
        - split:
            simple: "${body}"
            steps:
              - setProperty: {name: DroverRead, simple: "${body}"}
              - to: direct:drover-place-in-bulk
              - setBody: {exchangeProperty: DroverRead}
              - to: direct:drover-batch-status
        # The read has failed, or the hub has a version that the watch has yet to bring.
        - setBody: {exchangeProperty: DroverAwaitedKind}
        - filter:
            method: {ref: contents, method: isAnyAwaited}
            steps:
              - to: work:contents?backoff=true

# No placement follows when a revision is pruned, a policy stops naming a Helm release, or a user's source starts.
- route:
    id: drover-content-sweep
    from:
      uri: work:content-sweep?key=all
      steps:
        - split:
            method: {ref: contents, method: sweep}
            steps:
              - to: work:contents
        - to: work:content-sweep?key=all&after=1s
