package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** An override, or a pair of which the second substitutes. Its effect is spelled out here, and not merged. */
record Tweak(Selector clusters, Form form, int value) {
    enum Form {
        TIER(Sort.CONFIG_MAP),
        SIZE(Sort.DEPLOYMENT),
        /** Fails where the field is not there. */
        TRIM(Sort.CONFIG_MAP),
        PLACE(Sort.CONFIG_MAP),
        /** Fails on an edge without values. */
        TOKEN(Sort.SECRET);

        final Sort sort;

        Form(Sort sort) {
            this.sort = sort;
        }
    }

    String yaml() {
        String containers = "[{name: main, env: [{name: TIER, value: t%d}]}]".formatted(value);
        String change =
                switch (form) {
                    case TIER -> "merge: {data: {tier: t%d}}".formatted(value);
                    case SIZE ->
                        "merge: {spec: {replicas: %d, template: {spec: {containers: %s}}}}"
                                .formatted(value, containers);
                    case TRIM -> "patch: [{op: remove, path: /data/extra}]";
                    case PLACE -> "patch: [{op: add, path: /data/place, value: '${edge.name}/${edge.labels.region}'}]";
                    case TOKEN -> "merge: {stringData: {token: '${edge.secret.token}'}}";
                };
        String override = "{clusters: %s, objects: {kinds: [%s]}, %%s}".formatted(clusters.yaml(), form.sort.kind);
        return override.formatted(change)
                + (form == Form.PLACE || form == Form.TOKEN ? ", " + override.formatted("substitute: true") : "");
    }

    /** Says whether it could be applied. */
    boolean applyTo(ObjectNode body, Edge edge) {
        switch (form) {
            case TIER -> body.withObjectProperty("data").put("tier", "t" + value);
            case PLACE -> body.withObjectProperty("data").put("place", edge.name() + "/" + edge.region());
            case TOKEN -> {
                body.withObjectProperty("data")
                        .put(
                                "token",
                                Base64.getEncoder().encodeToString(edge.values().getBytes(StandardCharsets.UTF_8)));
                return !edge.values().isEmpty();
            }
            case TRIM -> {
                return body.withObjectProperty("data").remove("extra") != null;
            }
            case SIZE -> resize(body);
        }
        return true;
    }

    private void resize(ObjectNode body) {
        body.withObjectProperty("spec").put("replicas", value);
        JsonNode variable = body.withArray(Sort.ENV)
                .valueStream()
                .filter(each -> each.path("name").asText().equals("TIER"))
                .findFirst()
                .orElseGet(() -> body.withArray(Sort.ENV).addObject().put("name", "TIER"));
        ((ObjectNode) variable).put("value", "t" + value);
    }
}
