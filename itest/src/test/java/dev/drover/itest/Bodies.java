package dev.drover.itest;

/** The bodies of the usual objects, for {@link Site#apply}. */
final class Bodies {
    static final String EMPTY = "{}";
    static final String RED = "data: {colour: red}";
    static final String BLUE = "data: {colour: blue}";
    static final String SERVICE = "spec: {selector: {app: web}, ports: [{name: http, port: 80}]}";
    static final String CLAIM = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    static final String ANY_SCHEMA = "{type: object, x-kubernetes-preserve-unknown-fields: true}";

    private Bodies() {}

    /** The sandbox marks pods ready, unless their image is tagged {@code broken}. */
    static String deployment(int replicas, String image) {
        return """
                spec:
                  replicas: %d
                  selector: {matchLabels: {app: web}}
                  template:
                    metadata: {labels: {app: web}}
                    spec:
                      containers: [{name: main, image: "%s"}]
                """.formatted(replicas, image);
    }

    static String deployment() {
        return deployment(1, "web:1");
    }

    /** A CRD of the namespaced kind Gadget. */
    static String gadgets(String group, String specSchema) {
        return """
                spec:
                  group: %s
                  scope: Namespaced
                  names: {kind: Gadget, plural: gadgets}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema:
                        openAPIV3Schema: {type: object, properties: {spec: %s}}
                """.formatted(group, specSchema);
    }
}
