package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/**
 * Models an override of a policy, or a pair of overrides of which the second substitutes variables. The model spells
 * out each effect, and so needs no merge code.
 */
public record ModelOverride(ModelSelector clusters, Form form, int value) {
    public enum Form {
        TIER(TestKind.CONFIG_MAP),
        SIZE(TestKind.DEPLOYMENT),
        /** Fails to render if the field is absent. */
        TRIM(TestKind.CONFIG_MAP),
        PLACE(TestKind.CONFIG_MAP),
        /** Fails to render for an edge without a values Secret. */
        TOKEN(TestKind.SECRET);

        final TestKind kind;

        Form(TestKind kind) {
            this.kind = kind;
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
        String override = "{clusters: %s, objects: {kinds: [%s]}, %%s}".formatted(clusters.yaml(), form.kind.kindName);
        return override.formatted(change)
                + (form == Form.PLACE || form == Form.TOKEN ? ", " + override.formatted("substitute: true") : "");
    }

    /** Applies the override to a body, and returns whether that was possible. */
    boolean applyTo(ObjectNode body, ModelEdge edge) {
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
        JsonNode variable = body.withArray(TestKind.ENV)
                .valueStream()
                .filter(each -> each.path("name").asText().equals("TIER"))
                .findFirst()
                .orElseGet(() -> body.withArray(TestKind.ENV).addObject().put("name", "TIER"));
        ((ObjectNode) variable).put("value", "t" + value);
    }
}
