# Requeues what an EdgeGrant bears on, when a grant or the labels of a Namespace have changed.
#
# dependents.yaml feeds it. A change of an EdgeCluster's labels needs no step here, since that requeues every policy,
# and every copy on the edge. The bean is in the package `placement`.

- route:
    id: drover-grants
    from:
      uri: work:grants
      steps:
        - bean: {ref: grants, method: changedNamespaces}
        # A team's policies choose their edges again.
        - split:
            method: {ref: grants, method: policiesOf}
            steps:
              - to: work:policies
        # An admin's rule that does not name a namespace ceases to count there once a grant covers it.
        - split:
            method: {ref: grants, method: objectsOf}
            steps:
              - to: work:status?after=500ms
              - to: direct:drover-place-in-bulk
        # The Namespace and the RoleBinding follow the grant, and a team's copies leave an edge that it has lost.
        - split:
            method: {ref: grants, method: copiesOf}
            steps:
              - to: work:copies
