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

/** Draws hub objects. There are few names, so that moves meet. */
public record ObjectGenerator(SeededRandom dice) {
    static final List<String> NAMESPACES = List.of(TestKind.PREFIX + "a", TestKind.PREFIX + "b", TestKind.PREFIX + "c");

    /** It gets no claims and no strangers, so that an edge's Namespace is not always one to release. */
    static final String TIDY = NAMESPACES.get(2);

    static final List<String> NAMES = List.of("one", "two");
    public static final String TEAM = TestKind.DOMAIN + "team";
    static final String SHIP = TestKind.DOMAIN + "ship";
    static final List<String> TEAMS = List.of("red", "blue");

    /** Every name that an object other than a Namespace can have. */
    static List<ObjectRef> names() {
        List<ObjectRef> refs = new ArrayList<>();
        NAMES.forEach(name -> refs.add(TestKind.CLUSTER_ROLE.ref("", TestKind.PREFIX + name)));
        for (String namespace : NAMESPACES) {
            for (TestKind sort : TestKind.values()) {
                if (sort.isNamespaced() && !(sort == TestKind.CLAIM && namespace.equals(TIDY))) {
                    refs.add(sort.ref(namespace, NAMES.get(0)));
                }
            }
            refs.add(TestKind.CONFIG_MAP.ref(namespace, NAMES.get(1)));
        }
        return refs;
    }

    public static ObjectRef workloadBeside(ModelObject item) {
        return TestKind.DEPLOYMENT.ref(item.ref().namespace(), NAMES.get(0));
    }

    /** A whole new body, so an edit adds, changes and drops fields. */
    ModelObject draw(ObjectRef ref, int born, int step) {
        TestKind sort = TestKind.of(ref);
        ObjectNode body = (ObjectNode) TestCluster.yaml(content(sort, born, "s" + step, dice.oneIn(2)));
        if (sort == TestKind.CLAIM && ref.namespace().equals(NAMESPACES.get(0))) {
            // The sandbox binds no claim of this class. The field is immutable, so it goes by the name and not by dice.
            body.withObjectProperty("spec").put("storageClassName", "broken");
        }
        if (sort == TestKind.DEPLOYMENT) {
            body.withObjectProperty("spec").put("replicas", dice.between(1, 3));
            if (!dice.oneIn(3)) {
                body.withArray(TestKind.ENV_FROM)
                        .addObject()
                        .putObject(dice.oneIn(3) ? "secretRef" : "configMapRef")
                        .put("name", dice.pick(NAMES));
            }
            if (dice.oneIn(4)) {
                body.withObject("/spec/template/spec/containers/0").put("image", "web:broken");
            }
        }
        ObjectNode annotations = body.withObject("/metadata/annotations").put(CopyMetadata.STEP, "s" + step);
        if (sort != TestKind.NAMESPACE && dice.oneIn(sort == TestKind.CLAIM ? 2 : 12)) {
            annotations.put(CopyMetadata.ON_REMOVAL, sort == TestKind.CLAIM || dice.oneIn(3) ? "Delete" : "Orphan");
        }
        return relabel(new ModelObject(ref, born, body));
    }

    ModelObject relabel(ModelObject item) {
        ObjectNode body = item.body().deepCopy();
        ObjectNode labels =
                body.withObjectProperty("metadata").putObject("labels").put(TEAM, dice.pick(TEAMS));
        if (dice.oneIn(2)) {
            labels.put(SHIP, "now");
        }
        return new ModelObject(item.ref(), item.born(), body);
    }

    /**
     * All of a body but its metadata.
     *
     * @param hasMore whether it has the fields that an edit can drop
     */
    public static String content(TestKind sort, int born, String word, boolean hasMore) {
        String encoded = Base64.getEncoder().encodeToString(word.getBytes(StandardCharsets.UTF_8));
        String more = hasMore ? more(sort, word) : "";
        return switch (sort) {
            case NAMESPACE -> "{}";
            case CLUSTER_ROLE -> "rules: [{apiGroups: [''], resources: [pods], verbs: [%s]}%s]".formatted(word, more);
            case CONFIG_MAP -> "data: {colour: %s%s}".formatted(word, more);
            case SECRET -> "data: {colour: '%s'%s}".formatted(encoded, more);
            case GADGET -> "spec: {colour: %s%s}".formatted(word, more);
            case CLAIM -> "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
            case SERVICE -> """
                    spec:
                      selector: {colour: %s}
                      ports: [{name: http, port: 80, targetPort: 80, protocol: TCP}%s]
                    """.formatted(word, more);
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
                    """.formatted(word, more);
            // The template cannot be edited, so its image tells one Job of this name from the next.
            case JOB ->
                "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'job:%d'}]}}}"
                        .formatted(born);
        };
    }

    private static String more(TestKind sort, String word) {
        return switch (sort) {
            case CLUSTER_ROLE -> ", {apiGroups: [''], resources: [nodes], verbs: [get]}";
            case SECRET -> ", extra: bW9yZQ==";
            case SERVICE -> ", {name: admin, port: 81, targetPort: 81, protocol: TCP}";
            case DEPLOYMENT -> ", env: [{name: EXTRA, value: %s}]".formatted(word);
            default -> ", extra: " + word;
        };
    }
}
