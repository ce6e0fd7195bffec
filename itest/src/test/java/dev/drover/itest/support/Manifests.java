package dev.drover.itest.support;

/** Provides the YAML bodies of the usual test objects, for {@link TestCluster#apply}. */
public final class Manifests {
    public static final String EMPTY = "{}";
    public static final String RED = "data: {colour: red}";
    public static final String BLUE = "data: {colour: blue}";
    public static final String SERVICE = "spec: {selector: {app: web}, ports: [{name: http, port: 80}]}";
    public static final String CLAIM = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    public static final String ANY_SCHEMA = "{type: object, x-kubernetes-preserve-unknown-fields: true}";

    private Manifests() {}

    /** The sandbox marks pods ready, unless their image is tagged {@code broken}. */
    public static String deployment(int replicas, String image) {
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

    public static String deployment() {
        return deployment(1, "web:1");
    }

    /** Builds a CRD of the namespaced kind Gadget. */
    public static String gadgets(String group, String specSchema) {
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
