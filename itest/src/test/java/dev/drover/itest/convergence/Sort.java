package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.Ref;
import java.util.List;
import java.util.stream.Stream;

/** The kinds that the test plays with, each with the fields that its bodies may set. */
enum Sort {
    NAMESPACE("v1", "Namespace"),
    CLUSTER_ROLE("rbac.authorization.k8s.io/v1", "ClusterRole", "/rules"),
    CONFIG_MAP("v1", "ConfigMap", "/data"),
    SECRET("v1", "Secret", "/data"),
    SERVICE("v1", "Service", "/spec/selector", "/spec/ports"),
    CLAIM("v1", "PersistentVolumeClaim", "/spec/resources"),
    GADGET("convergence.example.com/v1", "Gadget", "/spec"),
    DEPLOYMENT("apps/v1", "Deployment", "/spec/replicas", Sort.IMAGE, Sort.ENV),
    JOB("batch/v1", "Job", Sort.IMAGE);

    static final String IMAGE = "/spec/template/spec/containers/0/image";
    static final String ENV = "/spec/template/spec/containers/0/env";
    static final String ENV_FROM = ENV + "From";

    /** The start of every Namespace's and ClusterRole's name. */
    static final String PREFIX = "conv-";

    /** The start of every label and annotation that the test sets on the hub. */
    static final String DOMAIN = "example.com/";

    final String apiVersion;
    final String kind;
    private final List<String> fields;

    Sort(String apiVersion, String kind, String... fields) {
        this.apiVersion = apiVersion;
        this.kind = kind;
        this.fields = List.of(fields);
    }

    static Sort of(Ref ref) {
        return Stream.of(values()).filter(sort -> sort.is(ref)).findFirst().orElseThrow();
    }

    boolean is(Ref ref) {
        return ref.kind().equals(kind);
    }

    boolean isNamespaced() {
        return this != NAMESPACE && this != CLUSTER_ROLE;
    }

    /** Whether an edge's own controllers write to such objects. */
    boolean hasController() {
        return this == DEPLOYMENT || this == JOB || this == CLAIM;
    }

    Ref ref(String namespace, String name) {
        return new Ref(apiVersion, kind, namespace, name);
    }

    /** What a copy must share with its body: all that the test sets, and nothing that a server adds. */
    ObjectNode essence(JsonNode object) {
        ObjectNode essence = JsonNodeFactory.instance.objectNode();
        for (String part : List.of("labels", "annotations")) {
            object.path("metadata").path(part).properties().stream()
                    .filter(entry -> entry.getKey().startsWith(DOMAIN))
                    .forEach(entry -> essence.set(part + ":" + entry.getKey(), entry.getValue()));
        }
        fields.stream()
                .filter(field -> !object.at(field).isMissingNode())
                .forEach(field -> essence.set(field, object.at(field)));
        return essence;
    }

    /** The essence without the field that {@code edgeOwned} leaves to the edge. */
    ObjectNode essenceButOwned(JsonNode object) {
        JsonNode rest = object.deepCopy();
        if (rest.path("spec") instanceof ObjectNode spec) {
            spec.remove(List.of("replicas", "colour"));
        }
        return essence(rest);
    }
}
