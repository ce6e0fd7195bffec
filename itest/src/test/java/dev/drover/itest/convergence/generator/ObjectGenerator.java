package dev.drover.itest.convergence.generator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Generates hub objects. It uses few names, so that steps often affect the same object. */
public record ObjectGenerator(SeededRandom random) {
    static final List<String> NAMESPACES = List.of(TestKind.PREFIX + "a", TestKind.PREFIX + "b", TestKind.PREFIX + "c");

    /** This Namespace gets no claims and no unmanaged objects, so that Drover can delete it and need not release it. */
    static final String DELETABLE_NAMESPACE = NAMESPACES.get(2);

    static final List<String> NAMES = List.of("one", "two");
    public static final String TEAM = TestKind.DOMAIN + "team";
    static final String SHIP = TestKind.DOMAIN + "ship";
    static final List<String> TEAMS = List.of("red", "blue");

    /** Returns every name that an object other than a Namespace can have. */
    static List<ObjectRef> names() {
        List<ObjectRef> refs = new ArrayList<>();
        NAMES.forEach(name -> refs.add(TestKind.CLUSTER_ROLE.ref("", TestKind.PREFIX + name)));
        for (String namespace : NAMESPACES) {
            for (TestKind kind : TestKind.values()) {
                if (kind.isNamespaced() && !(kind == TestKind.CLAIM && namespace.equals(DELETABLE_NAMESPACE))) {
                    refs.add(kind.ref(namespace, NAMES.get(0)));
                }
            }
            refs.add(TestKind.CONFIG_MAP.ref(namespace, NAMES.get(1)));
        }
        return refs;
    }

    public static ObjectRef workloadBeside(ModelObject hubObject) {
        return TestKind.DEPLOYMENT.ref(hubObject.ref().namespace(), NAMES.get(0));
    }

    /** Generates a whole new body, so that an edit adds, changes and drops fields. */
    ModelObject generate(ObjectRef ref, int createdAtStep, int step) {
        TestKind kind = TestKind.of(ref);
        ObjectNode body = (ObjectNode) TestCluster.yaml(content(kind, createdAtStep, "s" + step, random.oneIn(2)));
        if (kind == TestKind.CLAIM && ref.namespace().equals(NAMESPACES.get(0))) {
            // The sandbox binds no claim of this class. The field is immutable, so it depends on the name and not on
            // chance.
            body.withObjectProperty("spec").put("storageClassName", "broken");
        }
        if (kind == TestKind.DEPLOYMENT) {
            body.withObjectProperty("spec").put("replicas", random.between(1, 3));
            if (!random.oneIn(3)) {
                body.withArray(TestKind.ENV_FROM)
                        .addObject()
                        .putObject(random.oneIn(3) ? "secretRef" : "configMapRef")
                        .put("name", random.pick(NAMES));
            }
            if (random.oneIn(4)) {
                body.withObject("/spec/template/spec/containers/0").put("image", "web:broken");
            }
        }
        ObjectNode annotations = body.withObject("/metadata/annotations").put(CopyMetadata.STEP, "s" + step);
        if (kind != TestKind.NAMESPACE && random.oneIn(kind == TestKind.CLAIM ? 2 : 12)) {
            annotations.put(CopyMetadata.ON_REMOVAL, kind == TestKind.CLAIM || random.oneIn(3) ? "Delete" : "Orphan");
        }
        return relabel(new ModelObject(ref, createdAtStep, body));
    }

    ModelObject relabel(ModelObject hubObject) {
        ObjectNode body = hubObject.body().deepCopy();
        ObjectNode labels =
                body.withObjectProperty("metadata").putObject("labels").put(TEAM, random.pick(TEAMS));
        if (random.oneIn(2)) {
            labels.put(SHIP, "now");
        }
        return new ModelObject(hubObject.ref(), hubObject.createdAtStep(), body);
    }

    /**
     * Returns an object's body without its metadata, as YAML.
     *
     * @param hasMore whether the body has the optional fields, which an edit can drop
     */
    public static String content(TestKind kind, int createdAtStep, String text, boolean hasMore) {
        String encoded = Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
        String more = hasMore ? more(kind, text) : "";
        return switch (kind) {
            case NAMESPACE -> "{}";
            case CLUSTER_ROLE -> "rules: [{apiGroups: [''], resources: [pods], verbs: [%s]}%s]".formatted(text, more);
            case CONFIG_MAP -> "data: {colour: %s%s}".formatted(text, more);
            case SECRET -> "data: {colour: '%s'%s}".formatted(encoded, more);
            case GADGET -> "spec: {colour: %s%s}".formatted(text, more);
            case CLAIM -> "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
            case SERVICE -> """
                    spec:
                      selector: {colour: %s}
                      ports: [{name: http, port: 80, targetPort: 80, protocol: TCP}%s]
                    """.formatted(text, more);
            // With Recreate, a broken image leaves no pod ready. The deadline never passes, so status comes to rest.
            case DEPLOYMENT -> """
                    spec:
                      strategy: {type: Recreate}
                      revisionHistoryLimit: 0
                      progressDeadlineSeconds: 1000000
                      selector: {matchLabels: {app: web}}
                      template:
                        metadata: {labels: {app: web}}
                        spec: {containers: [{name: main, image: 'web:%s'%s}]}
                    """.formatted(text, more);
            // The template cannot be edited, so its image tells one Job of this name from the next.
            case JOB ->
                "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'job:%d'}]}}}"
                        .formatted(createdAtStep);
        };
    }

    private static String more(TestKind kind, String text) {
        return switch (kind) {
            case CLUSTER_ROLE -> ", {apiGroups: [''], resources: [nodes], verbs: [get]}";
            case SECRET -> ", extra: bW9yZQ==";
            case SERVICE -> ", {name: admin, port: 81, targetPort: 81, protocol: TCP}";
            case DEPLOYMENT -> ", env: [{name: EXTRA, value: %s}]".formatted(text);
            default -> ", extra: " + text;
        };
    }
}
