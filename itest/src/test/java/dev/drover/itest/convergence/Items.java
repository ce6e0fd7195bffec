package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.Ref;
import dev.drover.itest.Site;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Draws hub objects. There are few names, so that moves meet. */
record Items(Dice dice) {
    static final List<String> NAMESPACES = List.of(Sort.PREFIX + "a", Sort.PREFIX + "b", Sort.PREFIX + "c");

    /** It gets no claims and no strangers, so that an edge's Namespace is not always one to release. */
    static final String TIDY = NAMESPACES.get(2);

    static final List<String> NAMES = List.of("one", "two");
    static final String TEAM = Sort.DOMAIN + "team";
    static final String SHIP = Sort.DOMAIN + "ship";
    static final List<String> TEAMS = List.of("red", "blue");

    /** Every name that an object other than a Namespace can have. */
    static List<Ref> names() {
        List<Ref> refs = new ArrayList<>();
        NAMES.forEach(name -> refs.add(Sort.CLUSTER_ROLE.ref("", Sort.PREFIX + name)));
        for (String namespace : NAMESPACES) {
            for (Sort sort : Sort.values()) {
                if (sort.isNamespaced() && !(sort == Sort.CLAIM && namespace.equals(TIDY))) {
                    refs.add(sort.ref(namespace, NAMES.get(0)));
                }
            }
            refs.add(Sort.CONFIG_MAP.ref(namespace, NAMES.get(1)));
        }
        return refs;
    }

    static Ref workloadBeside(Item item) {
        return Sort.DEPLOYMENT.ref(item.ref().namespace(), NAMES.get(0));
    }

    /** A whole new body, so an edit adds, changes and drops fields. */
    Item draw(Ref ref, int born, int step) {
        Sort sort = Sort.of(ref);
        ObjectNode body = (ObjectNode) Site.yaml(content(sort, born, "s" + step, dice.oneIn(2)));
        if (sort == Sort.CLAIM && ref.namespace().equals(NAMESPACES.get(0))) {
            // The sandbox binds no claim of this class. The field is immutable, so it goes by the name and not by dice.
            body.withObjectProperty("spec").put("storageClassName", "broken");
        }
        if (sort == Sort.DEPLOYMENT) {
            body.withObjectProperty("spec").put("replicas", dice.between(1, 3));
            if (!dice.oneIn(3)) {
                body.withArray(Sort.ENV_FROM)
                        .addObject()
                        .putObject(dice.oneIn(3) ? "secretRef" : "configMapRef")
                        .put("name", dice.pick(NAMES));
            }
            if (dice.oneIn(4)) {
                body.withObject("/spec/template/spec/containers/0").put("image", "web:broken");
            }
        }
        ObjectNode annotations = body.withObject("/metadata/annotations").put(Marks.STEP, "s" + step);
        if (sort != Sort.NAMESPACE && dice.oneIn(sort == Sort.CLAIM ? 2 : 12)) {
            annotations.put(Marks.ON_REMOVAL, sort == Sort.CLAIM || dice.oneIn(3) ? "Delete" : "Orphan");
        }
        return relabel(new Item(ref, born, body));
    }

    Item relabel(Item item) {
        ObjectNode body = item.body().deepCopy();
        ObjectNode labels =
                body.withObjectProperty("metadata").putObject("labels").put(TEAM, dice.pick(TEAMS));
        if (dice.oneIn(2)) {
            labels.put(SHIP, "now");
        }
        return new Item(item.ref(), item.born(), body);
    }

    /**
     * All of a body but its metadata.
     *
     * @param hasMore whether it has the fields that an edit can drop
     */
    static String content(Sort sort, int born, String word, boolean hasMore) {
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

    private static String more(Sort sort, String word) {
        return switch (sort) {
            case CLUSTER_ROLE -> ", {apiGroups: [''], resources: [nodes], verbs: [get]}";
            case SECRET -> ", extra: bW9yZQ==";
            case SERVICE -> ", {name: admin, port: 81, targetPort: 81, protocol: TCP}";
            case DEPLOYMENT -> ", env: [{name: EXTRA, value: %s}]".formatted(word);
            default -> ", extra: " + word;
        };
    }
}
