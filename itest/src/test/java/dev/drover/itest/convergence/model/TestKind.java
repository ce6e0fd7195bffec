package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.ObjectRef;
import java.util.List;
import java.util.stream.Stream;

/** The kinds that the convergence test uses, each with the fields that its bodies may set. */
public enum TestKind {
    NAMESPACE("v1", "Namespace"),
    CLUSTER_ROLE("rbac.authorization.k8s.io/v1", "ClusterRole", "/rules"),
    CONFIG_MAP("v1", "ConfigMap", "/data"),
    SECRET("v1", "Secret", "/data"),
    SERVICE("v1", "Service", "/spec/selector", "/spec/ports"),
    CLAIM("v1", "PersistentVolumeClaim", "/spec/resources"),
    GADGET("convergence.example.com/v1", "Gadget", "/spec"),
    DEPLOYMENT("apps/v1", "Deployment", "/spec/replicas", TestKind.IMAGE, TestKind.ENV),
    JOB("batch/v1", "Job", TestKind.IMAGE);

    public static final String IMAGE = "/spec/template/spec/containers/0/image";
    static final String ENV = "/spec/template/spec/containers/0/env";
    public static final String ENV_FROM = ENV + "From";

    /** The start of every Namespace's and ClusterRole's name. */
    public static final String PREFIX = "conv-";

    /** The start of every label and annotation that the test sets on the hub. */
    public static final String DOMAIN = "example.com/";

    final String apiVersion;
    public final String kindName;
    private final List<String> fields;

    TestKind(String apiVersion, String kindName, String... fields) {
        this.apiVersion = apiVersion;
        this.kindName = kindName;
        this.fields = List.of(fields);
    }

    public static TestKind of(ObjectRef ref) {
        return Stream.of(values()).filter(kind -> kind.is(ref)).findFirst().orElseThrow();
    }

    public boolean is(ObjectRef ref) {
        return ref.kind().equals(kindName);
    }

    public boolean isNamespaced() {
        return this != NAMESPACE && this != CLUSTER_ROLE;
    }

    /** Whether an edge's own controllers write to such objects. */
    public boolean hasController() {
        return this == DEPLOYMENT || this == JOB || this == CLAIM;
    }

    public ObjectRef ref(String namespace, String name) {
        return new ObjectRef(apiVersion, kindName, namespace, name);
    }

    /**
     * Returns the fields in which a copy must equal its source: all that the test sets, and none that a server adds.
     */
    public ObjectNode comparedFields(JsonNode object) {
        ObjectNode comparedFields = JsonNodeFactory.instance.objectNode();
        for (String part : List.of("labels", "annotations")) {
            object.path("metadata").path(part).properties().stream()
                    .filter(entry -> entry.getKey().startsWith(DOMAIN))
                    .forEach(entry -> comparedFields.set(part + ":" + entry.getKey(), entry.getValue()));
        }
        fields.stream()
                .filter(field -> !object.at(field).isMissingNode())
                .forEach(field -> comparedFields.set(field, object.at(field)));
        return comparedFields;
    }

    /** Returns the compared fields, without those that {@code edgeOwned} leaves to the edge. */
    ObjectNode comparedFieldsWithoutEdgeOwned(JsonNode object) {
        JsonNode rest = object.deepCopy();
        if (rest.path("spec") instanceof ObjectNode spec) {
            spec.remove(List.of("replicas", "colour"));
        }
        return comparedFields(rest);
    }
}
